use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [NodeAttr] });

#[attr_def]
struct NodeAttr<'c> {
    name: &'c str,
    #[field(own_type)]
    ty: Type<'c>,
    next: Mutable<'c, Attribute<'c>>,
}

fn main() {}

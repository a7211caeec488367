use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [SizeAttr] });

#[attr_def]
struct SizeAttr<'c> {
    #[field(own_type)]
    width: u32,
}

fn main() {}

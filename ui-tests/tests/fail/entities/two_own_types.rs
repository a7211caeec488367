use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [PairAttr] });

#[attr_def]
struct PairAttr<'c> {
    #[field(own_type)]
    first: Type<'c>,
    #[field(own_type)]
    second: Type<'c>,
}

fn main() {}

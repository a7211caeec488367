use dialekt::prelude::*;

dialect!(Demo("demo") { types: [BoxType] });

#[type_def]
struct BoxType<'c> {
    #[field(own_type)]
    content: Type<'c>,
}

fn main() {}

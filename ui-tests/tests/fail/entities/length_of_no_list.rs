use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def]
struct NodeType<'c> {
    #[field(length = 2)]
    count: u8,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def]
struct NodeType<'c> {
    #[field(constraint = Positive)]
    count: u128,
}

fn main() {}

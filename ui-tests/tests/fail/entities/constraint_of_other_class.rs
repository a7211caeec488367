use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def]
struct NodeType<'c> {
    #[field(constraint = Positive)]
    element: Type<'c>,
}

fn main() {}

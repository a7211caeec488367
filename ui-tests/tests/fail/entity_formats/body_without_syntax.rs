use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def]
struct NodeType<'c> { name: &'c str, letter: Mutable<'c, char> }

fn main() {}

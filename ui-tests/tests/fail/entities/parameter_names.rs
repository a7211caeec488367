use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(rename_all = "camelCase")]
struct NodeType<'c> {
    bit_count: u8,
    #[field(name = "bitCount")]
    width: u8,
    #[field(name = "a b")]
    depth: u8,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(rename_all = "camelcase")]
struct NodeType<'c> {
    bit_count: u8,
}

fn main() {}

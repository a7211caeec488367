use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(format = "`<` $rows `>`")]
struct NodeType<'c> { rows: &'c [&'c [u8]] }

fn main() {}

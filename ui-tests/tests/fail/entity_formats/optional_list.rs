use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NodeType] });

#[type_def(format = "`<` $sizes `>`")]
struct NodeType<'c> { sizes: Option<&'c [u8]> }

fn main() {}

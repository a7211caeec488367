use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def(format = "`<` (`bits` $bits^):(`bytes` $bytes)? `>`")]
struct WordType<'c> { bits: Option<u32>, bytes: Option<u32> }

fn main() {}

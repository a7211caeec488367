use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ReshapeOp] });

#[op]
struct ReshapeOp<'c> { sizes: Vec<i64> }

fn main() {}

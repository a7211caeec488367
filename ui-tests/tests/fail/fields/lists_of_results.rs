use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op]
struct MakeOp<'c> { results: Vec<Vec<Output>> }

fn main() {}

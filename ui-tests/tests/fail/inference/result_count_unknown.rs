use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op(format = "attr-dict")]
struct MakeOp<'c> { results: Vec<Output<I32>> }

fn main() {}

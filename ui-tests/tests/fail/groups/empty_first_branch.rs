use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "():(`by` $step^)? attr-dict")]
struct LoopOp<'c> { step: Option<i64> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "($low^ `to` $high^)? attr-dict")]
struct LoopOp<'c> { low: Option<i64>, high: Option<i64> }

fn main() {}

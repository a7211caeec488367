use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ClampOp] });

#[op(format = "($low^)? $high attr-dict")]
struct ClampOp<'c> { low: Option<i32>, high: i64 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "(`by` $step^):(`to` $end)? attr-dict")]
struct LoopOp<'c> { step: Option<i64>, end: Option<i64> }

fn main() {}

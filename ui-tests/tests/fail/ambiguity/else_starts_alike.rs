use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "(`step` $step^):(`step` `auto`)? attr-dict")]
struct LoopOp<'c> { step: Option<i64> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ClampOp] });

#[op(format = "(`,` $low^)? (`,` $high^)? attr-dict")]
struct ClampOp<'c> { low: Option<Operand<I32>>, high: Option<Operand<I32>> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "($low `to` $high^)? attr-dict")]
struct LoopOp<'c> { low: Option<Operand<I32>>, high: Option<Operand<I32>> }

fn main() {}

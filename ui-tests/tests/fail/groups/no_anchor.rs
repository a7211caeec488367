use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "(`by` $step)? attr-dict")]
struct LoopOp<'c> { step: Option<Operand<I32>> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "(`by` $step^ `:` type($step))? attr-dict")]
struct LoopOp<'c> { step: Operand }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [RangeOp] });

#[op(format = "$low to $high attr-dict")]
struct RangeOp<'c> { low: Operand<I32>, high: Operand<I32> }

fn main() {}

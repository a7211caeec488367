use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ShiftOp] });

#[op(format = "$value `by` $amuont attr-dict")]
struct ShiftOp<'c> { value: Operand<I32>, amount: i32 }

fn main() {}

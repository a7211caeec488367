use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(format = "$lhs attr-dict")]
struct AddOp<'c> { lhs: Operand<I32>, rhs: Operand<I32> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(format = "$lhs `, $rhs attr-dict `:` type($lhs)")]
struct AddOp<'c> { lhs: Operand, rhs: Operand<I32> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(format = "operands attr-dict `:` type($lhs, $rhs) functional-type(results)")]
struct AddOp<'c> { lhs: Operand, rhs: Operand, sum: Output }

fn main() {}

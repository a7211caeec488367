use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [FirstOp, SecondOp] });

#[op_shape(format = "$valeu attr-dict")]
struct Unary<'c> { value: Operand<I32> }

#[op(shape = Unary)]
struct FirstOp<'c>;

#[op(shape = Unary)]
struct SecondOp<'c>;

fn main() {}

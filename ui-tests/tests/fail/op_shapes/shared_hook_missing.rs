use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [FirstOp, SecondOp] });

#[op_shape(shared(verify))]
struct Unary<'c> { value: Operand }

#[op(shape = Unary)]
struct FirstOp<'c>;

#[op(shape = Unary)]
struct SecondOp<'c>;

fn main() {}

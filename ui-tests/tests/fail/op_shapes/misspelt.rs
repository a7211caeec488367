use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op_shape(format = "$value attr-dict `:` type($value)")]
struct Unary<'c, T> { value: Operand<T> }

#[op(shape = Unray<I32>)]
struct UseOp<'c>;

fn main() {}

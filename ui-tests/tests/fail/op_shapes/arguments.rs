use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [FewOp, ManyOp] });

#[op_shape(format = "$value attr-dict `:` type($value)")]
struct Unary<'c, T> { value: Operand<T> }

#[op(shape = Unary)]
struct FewOp<'c>;

#[op(shape = Unary<I32, I64>)]
struct ManyOp<'c>;

fn main() {}

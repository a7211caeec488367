use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op]
struct UseOp<'c, T> { value: Operand<T> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [Unary] });

#[op_shape]
struct Unary<'c> { value: Operand }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NegateOp] });

#[op(fold)]
struct NegateOp<'c> { value: Operand, result: Output }

fn main() {}

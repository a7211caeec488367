use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ConstantOp] });

#[op(traits(ConstantLike))]
struct ConstantOp<'c> { input: Operand, value: i64, result: Output }

fn main() {}

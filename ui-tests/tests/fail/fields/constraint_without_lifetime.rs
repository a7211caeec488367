use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op]
struct UseOp<'c> { value: Operand<IntegerType> }

fn main() {}

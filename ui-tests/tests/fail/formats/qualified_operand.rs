use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "qualified($value) attr-dict")]
struct UseOp<'c> { value: Operand<I32> }

fn main() {}

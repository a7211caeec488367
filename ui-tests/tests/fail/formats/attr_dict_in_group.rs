use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "($value^ attr-dict)?")]
struct UseOp<'c> { value: Option<Operand<I32>> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "$value attr-dict")]
struct UseOp<'c> { value: Operand<i32> }

fn main() {}

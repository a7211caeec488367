use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "$values attr-dict")]
struct UseOp<'c> { values: &'c [Operand<I32>] }

fn main() {}

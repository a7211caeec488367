use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "($values) attr-dict")]
struct UseOp<'c> { values: Vec<Operand<I32>> }

fn main() {}

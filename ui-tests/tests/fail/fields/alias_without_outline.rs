use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

type Word = Operand<I32>;

#[op(format = "$value attr-dict")]
struct UseOp<'c> { value: Word }

fn main() {}

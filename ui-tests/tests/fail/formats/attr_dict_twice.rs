use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "attr-dict $value attr-dict-with-keyword")]
struct UseOp<'c> { value: Operand<I32> }

fn main() {}

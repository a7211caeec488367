use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(fromat = "$value attr-dict", trait(Pure))]
struct UseOp<'c> { value: Operand<I32> }

fn main() {}

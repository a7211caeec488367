use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "$value attr_dict")]
struct UseOp<'c> { value: Operand<I32> }

fn main() {}

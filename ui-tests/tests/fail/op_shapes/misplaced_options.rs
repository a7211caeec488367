use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op_shape(mnemonic = "unary", shared(fold, verfy))]
struct Unary<'c> { value: Operand }

#[op(prefix = "intr.")]
struct UseOp<'c>;

fn main() {}

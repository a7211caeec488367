use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "$value attr-dict `:` type($value)")]
struct UseOp<'c> { value: Opernad }

fn main() {}

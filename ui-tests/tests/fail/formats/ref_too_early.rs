use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SizeOp] });

#[op(format = "custom<Scaled>($value, ref($unit)) $unit attr-dict")]
struct SizeOp<'c> { value: i64, unit: i64 }

fn main() {}

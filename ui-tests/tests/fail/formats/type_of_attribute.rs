use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ConstantOp] });

#[op(format = "$value attr-dict `:` type($value)")]
struct ConstantOp<'c> { value: i64 }

fn main() {}

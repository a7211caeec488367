use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CastOp] });

#[op(format = "$value attr-dict `:` type($value)")]
struct CastOp<'c> { value: Operand, result: Output }

fn main() {}

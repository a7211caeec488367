use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ConstantOp] });

#[op(format = "$value attr-dict `:` type($result)")]
struct ConstantOp<'c> { value: Attribute<'c>, result: Output }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [PackOp] });

#[op(format = "`(` $values `)` attr-dict `:` type($values) `,` type($result)")]
struct PackOp<'c> { values: Vec<Operand>, result: Output }

fn main() {}

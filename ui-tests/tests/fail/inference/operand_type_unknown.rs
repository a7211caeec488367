use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CompareOp] });

#[op(format = "$lhs `,` $rhs attr-dict `:` type($lhs)")]
struct CompareOp<'c> { lhs: Operand, rhs: Operand }

fn main() {}

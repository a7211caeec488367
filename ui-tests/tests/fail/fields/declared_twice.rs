use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op]
struct AddOp<'c> { lhs: Operand, lhs: Operand }

fn main() {}

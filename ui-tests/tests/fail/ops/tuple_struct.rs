use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(format = "$lhs attr-dict")]
struct AddOp<'c>(Operand, Operand);

fn main() {}

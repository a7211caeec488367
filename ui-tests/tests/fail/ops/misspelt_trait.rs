use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(traits(Comutative))]
struct AddOp<'c> { lhs: Operand, rhs: Operand }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op]
struct UseOp<'c> { values: Option<Vec<Operand>> }

fn main() {}

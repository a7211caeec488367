use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MapOp] });

#[op(format = "operands attr-dict")]
struct MapOp<'c> { inputs: Vec<Operand<I32>>, outputs: Vec<Operand<I32>> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MapOp] });

#[op(format = "oilist(`ins` $inputs | `,` $extra) attr-dict")]
struct MapOp<'c> { extra: Option<Operand<I32>>, inputs: Vec<Operand<I32>> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op(format = "attr-dict")]
struct MakeOp<'c> { result: Output<IntegerType<'c>> }

fn main() {}

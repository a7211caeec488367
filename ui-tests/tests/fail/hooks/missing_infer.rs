use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op(infer)]
struct MakeOp<'c> { result: Output }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op(format = "attr-dict `:` $result")]
struct MakeOp<'c> { result: Output }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op(format = "attr-dict `:` type($result)")]
struct MakeOp<'c> { result: Result<I32> }

fn main() {}

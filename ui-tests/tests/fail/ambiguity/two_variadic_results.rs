use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SplitOp] });

#[op(format = "attr-dict `:` type(results)")]
struct SplitOp<'c> { left: Vec<Output>, right: Vec<Output> }

fn main() {}

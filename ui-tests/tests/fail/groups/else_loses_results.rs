use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "(`by` $step^):(`->` type(results))? attr-dict")]
struct LoopOp<'c> { step: Option<i64>, finals: Vec<Output> }

fn main() {}

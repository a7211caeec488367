use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoopOp] });

#[op(format = "oilist(`nowait` | `to` $end) attr-dict")]
struct LoopOp<'c> { end: Option<i64> }

fn main() {}

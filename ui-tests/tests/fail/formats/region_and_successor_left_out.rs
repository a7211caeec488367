use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [TryOp] });

#[op(format = "attr-dict")]
struct TryOp<'c> { body: Region, handler: Successor }

fn main() {}

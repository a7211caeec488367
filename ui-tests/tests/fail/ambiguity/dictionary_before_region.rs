use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ScopeOp] });

#[op(format = "attr-dict $body")]
struct ScopeOp<'c> { body: Region }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ScopeOp] });

#[op(verify)]
struct ScopeOp<'c> { body: Region }

fn main() {}

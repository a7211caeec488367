use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MaybeOp] });

#[op]
struct MaybeOp<'c> { body: Option<Region>, target: Option<Successor> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: NopOp });

#[op]
struct NopOp<'c>;

fn main() {}

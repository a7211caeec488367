use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp, NopOp] });

#[op]
struct NopOp<'c>;

fn main() {}

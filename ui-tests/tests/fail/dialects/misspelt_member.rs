use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp, StpoOp] });

#[op]
struct NopOp<'c>;

fn main() {}

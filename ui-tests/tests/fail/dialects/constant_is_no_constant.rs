use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp], constants: [NopOp] });

#[op]
struct NopOp<'c>;

fn main() {}

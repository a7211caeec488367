use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op("demo.nop")]
struct NopOp<'c>;

fn main() {}

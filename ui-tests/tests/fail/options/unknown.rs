use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(summary = "Does nothing.")]
struct NopOp<'c>;

fn main() {}

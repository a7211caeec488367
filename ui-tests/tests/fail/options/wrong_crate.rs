use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(crate = "dialekt")]
struct NopOp<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(patterns(drop_unused))]
struct NopOp<'c>;

fn main() {}

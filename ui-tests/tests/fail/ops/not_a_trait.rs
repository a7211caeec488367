use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(traits(I32))]
struct NopOp<'c>;

fn main() {}

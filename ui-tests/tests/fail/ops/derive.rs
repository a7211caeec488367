use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op]
#[derive(Clone, Copy)]
struct NopOp<'c>;

fn main() {}

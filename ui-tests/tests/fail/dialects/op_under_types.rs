use dialekt::prelude::*;

dialect!(Demo("demo") { types: [NopOp] });

#[op]
struct NopOp<'c>;

fn main() {}

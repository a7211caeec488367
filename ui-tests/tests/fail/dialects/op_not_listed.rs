use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[op]
struct NopOp<'c>;

fn main() {}

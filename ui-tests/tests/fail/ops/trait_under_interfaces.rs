use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(interfaces(Pure))]
struct NopOp<'c>;

fn main() {}

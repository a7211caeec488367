use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(syntax)]
struct NopOp<'c>;

fn main() {}

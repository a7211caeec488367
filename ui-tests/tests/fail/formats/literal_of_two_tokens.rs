use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(format = "`()` attr-dict")]
struct NopOp<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(syntax, format = "attr-dict")]
struct NopOp<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(mnemonic = "nothing" traits(Pure), format = "attr-dict")]
struct NopOp<'c>;

fn main() {}

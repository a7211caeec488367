use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(mnemonic = "a", mnemonic = "b")]
struct NopOp<'c>;

fn main() {}

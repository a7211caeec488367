use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(mnemonic = nothing)]
struct NopOp<'c>;

fn main() {}

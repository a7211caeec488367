use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op]
struct NopOp<'c>;

impl<'c> VerifyOp<'c> for NopOp<'c> {}

fn main() {}

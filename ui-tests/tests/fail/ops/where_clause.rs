use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op]
struct NopOp<'c> where 'c: 'static;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [RateOp] });

#[op(format = "custom<Stars>($count) attr-dict")]
struct RateOp<'c> { count: i32 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [RateOp] });

#[op(format = "$count (`with` custom<Stars>(ref($count))^)? attr-dict")]
struct RateOp<'c> { count: i32 }

fn main() {}

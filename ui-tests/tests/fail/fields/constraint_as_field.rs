use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op]
struct UseOp<'c> { value: I32 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [StepOp] });

struct Stride(u32);

#[op(format = "$stride attr-dict")]
struct StepOp<'c> { stride: Stride }

fn main() {}

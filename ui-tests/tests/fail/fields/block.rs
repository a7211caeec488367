use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [JumpOp] });

#[op(format = "$target attr-dict")]
struct JumpOp<'c> { target: Block }

fn main() {}

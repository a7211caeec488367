use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [JumpOp] });

#[op(interfaces(Branch))]
struct JumpOp<'c> { target: Successor }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [JumpOp] });

#[op(traits(Terminator, Branch))]
struct JumpOp<'c> { target: Successor }

impl<'c> Branch<'c> for JumpOp<'c> {}

fn main() {}

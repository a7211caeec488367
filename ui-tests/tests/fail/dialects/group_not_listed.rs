use dialekt::prelude::*;

dialect!(Demo("demo") {});
dialect!(group Control { ops: [JumpOp, StopOp] });

#[op]
struct JumpOp<'c>;

#[op]
struct StopOp<'c>;

fn main() {}

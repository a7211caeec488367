use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SwitchOp] });

#[op]
struct SwitchOp<'c> { cases: Vec<Region>, fallback: Region }

fn main() {}

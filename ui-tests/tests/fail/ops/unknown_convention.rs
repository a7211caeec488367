use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ShiftOp] });

#[op(rename_all = "camelcase")]
struct ShiftOp<'c> { is_exact: bool }

fn main() {}

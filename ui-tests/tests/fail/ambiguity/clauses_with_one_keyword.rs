use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MoveOp] });

#[op(format = "oilist(`at` $row | `at` $column) attr-dict")]
struct MoveOp<'c> { row: Option<i64>, column: Option<i64> }

fn main() {}

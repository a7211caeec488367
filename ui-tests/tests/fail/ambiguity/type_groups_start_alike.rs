use dialekt::prelude::*;

dialect!(Demo("demo") { types: [RangeType] });

#[type_def(format = "`<` $size (`,` $low^)? (`,` $high^)? `>`")]
struct RangeType<'c> { size: u32, low: Option<i64>, high: Option<i64> }

fn main() {}

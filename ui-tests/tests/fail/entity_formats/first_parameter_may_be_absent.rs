use dialekt::prelude::*;

dialect!(Demo("demo") { types: [RangeType] });

#[type_def(format = "`<` ($low `to` $high^)? `>`")]
struct RangeType<'c> { low: Option<u32>, high: Option<u32> }

fn main() {}

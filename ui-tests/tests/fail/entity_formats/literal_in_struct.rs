use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [SizeAttr] });

#[attr_def(format = "`<` struct($value, `x`) `>`")]
struct SizeAttr<'c> { value: u64 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [SizeAttr] });

#[attr_def(format = "`<` custom<Scaled>($value, ref($unit)) `*` $unit `>`")]
struct SizeAttr<'c> { value: u64, unit: u32 }

fn main() {}

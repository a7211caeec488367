use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [RangeAttr] });

#[attr_def(format = "`<` $low $high `>`")]
struct RangeAttr<'c> {
    #[field(default)]
    low: i64,
    high: i64,
}

fn main() {}

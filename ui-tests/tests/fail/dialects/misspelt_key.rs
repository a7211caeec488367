use dialekt::prelude::*;

dialect!(Demo("demo") { attributes: [SizeAttr], opps: [NopOp] });

#[attr_def]
struct SizeAttr<'c>;

#[op]
struct NopOp<'c>;

fn main() {}

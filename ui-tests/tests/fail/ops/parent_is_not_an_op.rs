use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [YieldOp] });

#[op(traits(HasParent<I32>))]
struct YieldOp<'c>;

fn main() {}

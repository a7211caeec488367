use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(traits = [Pure, Commutative])]
struct NopOp<'c>;

fn main() {}

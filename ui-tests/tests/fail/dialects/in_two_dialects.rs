use dialekt::prelude::*;

dialect!(First("first") { ops: [NopOp] });
dialect!(Second("second") { ops: [NopOp] });

#[op]
struct NopOp<'c>;

fn main() {}

use dialekt::prelude::*;

struct Plain;

dialect!(More extends Plain { ops: [NopOp] });

#[op]
struct NopOp<'c>;

fn main() {}

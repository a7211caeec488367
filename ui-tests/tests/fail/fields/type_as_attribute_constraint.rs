use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CountOp] });

#[op]
struct CountOp<'c> {
    #[field(constraint = Index)]
    count: i64,
}

fn main() {}

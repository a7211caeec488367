use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op]
struct LoadOp<'c> {
    #[field(optional)]
    alignment: i64,
}

fn main() {}

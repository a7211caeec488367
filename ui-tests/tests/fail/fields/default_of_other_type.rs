use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op]
struct LoadOp<'c> {
    #[field(default = "eight")]
    alignment: i64,
}

fn main() {}

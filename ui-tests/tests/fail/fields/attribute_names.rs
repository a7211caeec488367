use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CountOp] });

#[op]
struct CountOp<'c> {
    count: i32,
    #[field(name = "count")]
    total: i32,
    #[field(name = "")]
    other: i32,
}

fn main() {}

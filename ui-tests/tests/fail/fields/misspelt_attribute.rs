use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CountOp] });

#[op]
struct CountOp<'c> {
    #[feild(default = 1)]
    count: i32,
}

fn main() {}

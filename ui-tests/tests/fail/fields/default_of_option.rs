use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op]
struct LoadOp<'c> {
    #[field(default = Some(8))]
    alignment: Option<i64>,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op(format = "(`align` $alignment^ `volatile` $volatile)? attr-dict")]
struct LoadOp<'c> {
    alignment: Option<i64>,
    #[field(flag)]
    volatile: bool,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op(format = "($volatile^ `volatile`)? attr-dict")]
struct LoadOp<'c> {
    #[field(flag)]
    volatile: bool,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SplitOp] });

#[op]
struct SplitOp<'c> {
    pair: Operand,
    #[field(from = pair)]
    low: Output,
    #[field(via = Some)]
    high: Output,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

type Words = Vec<Operand<I32>>;

#[op]
struct UseOp<'c> {
    #[field(is = Operand)]
    values: Words,
    #[field(is = Vec<Operand<I32>>)]
    others: Words,
}

fn main() {}

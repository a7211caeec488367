use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

type Word = Operand<I32>;

#[op]
struct UseOp<'c> {
    #[field(is = Region)]
    body: Word,
}

fn main() {}

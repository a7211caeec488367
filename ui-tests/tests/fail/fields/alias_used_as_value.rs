use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CopyOp] });

type Sum = Output<I32>;

#[op]
struct CopyOp<'c> {
    value: Operand,
    #[field(same_as = value)]
    copy: Sum,
}

fn main() {}

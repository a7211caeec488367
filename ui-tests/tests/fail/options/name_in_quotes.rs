use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CopyOp] });

#[op]
struct CopyOp<'c> {
    input: Operand,
    #[field(same_as = "input")]
    output: Output,
}

fn main() {}

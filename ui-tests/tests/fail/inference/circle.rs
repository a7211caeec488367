use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CopyOp] });

#[op(format = "$input attr-dict")]
struct CopyOp<'c> {
    #[field(same_as = output)]
    input: Operand,
    #[field(same_as = input)]
    output: Output,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CopyOp] });

#[op(format = "$input attr-dict `:` type($input)")]
struct CopyOp<'c> {
    input: Operand,
    #[field(same_as = inptu)]
    output: Output,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UntiedOp, CopyOp] });

#[op(compatible)]
struct UntiedOp<'c> { value: Operand, result: Output }

#[op(format = "$value attr-dict `:` type($value)", compatible)]
struct CopyOp<'c> {
    value: Operand,
    #[field(same_as = value)]
    copy: Output,
}

fn main() {}

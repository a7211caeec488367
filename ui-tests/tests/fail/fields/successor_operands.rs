use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [JumpOp] });

#[op]
struct JumpOp<'c> {
    passed: Vec<Operand>,
    #[field(operands = pased)]
    target: Successor,
}

fn main() {}

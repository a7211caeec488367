use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CallOp] });

#[op]
struct CallOp<'c> {
    callee: Operand,
    #[field(results_of = callee)]
    result: Output,
}

fn main() {}

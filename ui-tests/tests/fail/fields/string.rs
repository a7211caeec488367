use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LogOp] });

#[op(format = "$message attr-dict")]
struct LogOp<'c> { message: String }

fn still_defined<'c>(op: LogOp<'c>, ir: &Ir<'c>) -> usize {
    op.message(ir).len()
}

fn main() {}

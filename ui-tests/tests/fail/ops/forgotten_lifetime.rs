use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op(format = "$value attr-dict")]
struct UseOp { value: Operand<I32> }

fn still_defined<'c>(op: UseOp<'c>, ir: &Ir<'c>) -> Value {
    op.value(ir)
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [CastOp] });

#[op]
struct CastOp<'c> { value: Operand, result: Output }

fn cast(builder: &mut Builder<'_, '_>, value: Value) {
    CastOp::build(builder, value);
}

fn main() {}

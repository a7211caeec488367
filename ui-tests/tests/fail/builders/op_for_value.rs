use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UseOp] });

#[op]
struct UseOp<'c> { value: Operand }

fn chain<'c>(builder: &mut Builder<'_, 'c>, earlier: UseOp<'c>) {
    UseOp::build(builder, earlier);
}

fn main() {}

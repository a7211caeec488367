use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LabelOp] });

#[op]
struct LabelOp<'c> { name: StringAttr<'c> }

fn rename<'c>(op: LabelOp<'c>, ir: &mut Ir<'c>, number: IntegerAttr<'c>) {
    op.set_name(ir, number);
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LabelOp] });

#[op]
struct LabelOp<'c> { name: StringAttr<'c> }

fn label<'c>(builder: &mut Builder<'_, 'c>, number: IntegerAttr<'c>) {
    LabelOp::build(builder, number);
}

fn main() {}

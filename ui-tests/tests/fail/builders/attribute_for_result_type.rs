use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op]
struct MakeOp<'c> { result: Output }

fn make<'c>(builder: &mut Builder<'_, 'c>, name: StringAttr<'c>) {
    MakeOp::build(builder, name);
}

fn main() {}

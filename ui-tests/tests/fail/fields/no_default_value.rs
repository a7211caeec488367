use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LabelOp] });

#[op]
struct LabelOp<'c> {
    #[field(default)]
    name: StringAttr<'c>,
}

fn main() {}

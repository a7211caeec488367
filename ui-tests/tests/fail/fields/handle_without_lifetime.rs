use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LabelOp] });

#[op(format = "$name attr-dict")]
struct LabelOp<'c> { name: StringAttr }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [PaintOp] });

#[op(format = "$colour attr-dict")]
struct PaintOp<'c> { colour: Colour }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ShapeOp] });

#[op(format = "custom<List>($sizes, \"two words\") attr-dict")]
struct ShapeOp<'c> { sizes: &'c [i64] }

fn main() {}

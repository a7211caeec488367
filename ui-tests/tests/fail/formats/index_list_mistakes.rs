use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MisspeltOp, LeftOutOp, OptionalOp, CustomOp, WrappedOp] });

#[op(format = "$ofsets attr-dict")]
struct MisspeltOp<'c> { offsets: DynamicIndexList }

#[op(format = "attr-dict")]
struct LeftOutOp<'c> { offsets: DynamicIndexList }

#[op(format = "(`at` $offsets^)? attr-dict")]
struct OptionalOp<'c> { offsets: DynamicIndexList }

#[op(format = "custom<List>($offsets) attr-dict")]
struct CustomOp<'c> { offsets: DynamicIndexList }

#[op]
struct WrappedOp<'c> { offsets: Option<DynamicIndexList> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[op(patterns(drop_unused))]
struct NopOp<'c>;

fn drop_unused<'c>(_: NopOp<'c>, _: &mut Builder<'_, 'c>) -> bool { false }

fn main() {}

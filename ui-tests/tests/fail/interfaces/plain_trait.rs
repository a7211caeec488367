use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

trait Costed<'c> {}

#[op(interfaces(Costed))]
struct NopOp<'c>;

impl<'c> Costed<'c> for NopOp<'c> {}

fn main() {}

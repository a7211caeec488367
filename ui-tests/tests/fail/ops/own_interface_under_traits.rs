use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[interface(op)]
trait Costed<'c> {}

#[op(traits(Costed))]
struct NopOp<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[interface(op)]
trait Costed<'c> {
    fn cost(self) -> u32;
}

#[op(interfaces(Costed))]
struct NopOp<'c>;

impl<'c> Costed<'c> for NopOp<'c> {}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NopOp] });

#[interface]
trait Costed<'c> {
    fn cost(self) -> u32;
}

#[op(interfaces(Costed))]
struct NopOp<'c>;

impl<'c> Costed<'c> for NopOp<'c> {
    fn cost(self) -> u32 { 0 }
}

fn main() {}

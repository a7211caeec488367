use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NegateOp] });

#[op]
struct NegateOp<'c> { value: Operand, result: Output }

impl<'c> Fold<'c> for NegateOp<'c> {
    fn fold(self, _: &mut Ir<'c>, _: Self::Constants<'_>) -> Option<Folded<'c>> { None }
}

fn main() {}

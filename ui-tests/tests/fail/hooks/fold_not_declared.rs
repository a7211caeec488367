use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NegateOp] });

#[op]
struct NegateOp<'c> { value: Operand, result: Output }

impl<'c> Fold<'c> for NegateOp<'c> {
    fn fold(self, _: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        known.value::<IntegerAttr>().and(known.value).map(Into::into)
    }
}

fn main() {}

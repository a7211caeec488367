use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [PickOp] });

#[op]
struct PickOp<'c> {
    lhs: Operand,
    rhs: Operand,
    #[field(same_as = lhs, element_of = rhs)]
    result: Output,
}

fn main() {}

use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    attribute: CmpIOp(x, y) => CmpIOp(x, y) { predicate: 3 };
    attribute_pattern: CmpIOp(x, _) { predicate: CmpFPredicate::Oeq } => x;
    operand: AddIOp(x, const a) => SubIOp(x, a.trailing_zeros());
    constant: AddIOp(x, _) => SubIOp(x, const "one");
    bound_constant: AddIOp(x, const _ @ String) => x;
    ty: ExtSIOp(x) => ExtUIOp(x): 32;
    guard: AddIOp(x, const a) if a.width() => x;
}

fn main() {}

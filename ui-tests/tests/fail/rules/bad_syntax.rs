use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    AddIOp(x, _) => x;
    no_arrow: AddIOp(x, _) -> x;
    no_const: AddIOp(x, 0) => x;
    no_root: x => x;
    function: AddIOp(x, is_zero(y)) => x;
    no_operands: AddIOp(x, ConstantOp) => x;
    wildcard: AddIOp(x, _) => SubIOp(x, _);
    twice: AddIOp(x, _) { overflow_flags: _, overflow_flags: _ } => x;
    two_roots: { AddIOp(x, _) => x; SubIOp(x, _) => x; }
    sound: AddIOp(x, const 0) => x;
}

fn main() {
    Patterns::new().add(no_arrow).add(sound);
}

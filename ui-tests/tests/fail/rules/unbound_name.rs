use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    operand: AddIOp(left, right) => SubIOp(left, rigth);
    attribute: AddIOp(x, y) => SubIOp(x, y) { overflow_flags };
    constant: AddIOp(x, const amount) => SubIOp(x, const amont);
}

fn main() {
    Patterns::new().add(operand).add(attribute).add(constant);
}

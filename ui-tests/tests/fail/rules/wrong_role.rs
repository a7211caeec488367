use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    value_as_attribute: AddIOp(x, y) => SubIOp(x, y) { overflow_flags: y };
    constant_as_value: AddIOp(x, const a) => SubIOp(x, a);
    value_as_constant: AddIOp(x, y) => SubIOp(x, const y);
    value_as_type: ExtSIOp(x) => ExtUIOp(x): x;
    two_roles: AddIOp(x, const x) => x;
    reserved: AddIOp(ir, _) => ir;
}

fn main() {}

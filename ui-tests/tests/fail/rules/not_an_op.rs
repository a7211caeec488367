use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    inside: AddIOp(x, IntegerAttr(y)) => SubIOp(x, y);
    built: AddIOp(x, _) => IntegerType(x);
}

fn main() {}

use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    too_many: AddIOp(x, y, _) => SubIOp(x, y);
    too_few_inside: AddIOp(x, MulIOp(y)) => SubIOp(x, y);
    too_few_built: AddIOp(x, _) => SubIOp(x);
}

fn main() {}

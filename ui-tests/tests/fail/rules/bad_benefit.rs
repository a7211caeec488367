use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    #[benefit = 2]
    without_a_set: AddIOp(x, const 0) => x;
    #[benfit = 2]
    misspelt: AddIOp(x, const 0) => x;
    #[benefit(2)]
    list: AddIOp(x, const 0) => x;
}

fn main() {}

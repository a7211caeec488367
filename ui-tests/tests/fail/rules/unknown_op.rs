use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    root: AdIOp(x, _) => x;
    inside: AddIOp(x, MullIOp(y, const 1)) => SubIOp(x, y);
    built: AddIOp(x, _) => SubIOP(x, const 1);
}

fn main() {}

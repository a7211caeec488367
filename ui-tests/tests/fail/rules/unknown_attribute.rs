use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    matched: AddIOp(x, y) { overflow_flag: f } => SubIOp(x, y) { overflow_flags: f };
    built: CmpIOp(x, y) { predicate } => CmpIOp(y, x) { predicat: predicate };
    none_at_all: AndIOp(x, _) { exact: true } => x;
}

fn main() {}

use dialekt::prelude::*;
use dialekt_dialects::arith::*;

rules! {
    one_of_two: AddIOp(MulUIExtendedOp(x, _), _) => x;
    unknown: AddIOp(MulUIExtendedOp(x, _).hihg, _) => x;
    past_the_last: AddIOp(MulUIExtendedOp(x, _).2, _) => x;
    too_few: MulUIExtendedOp(x, y) => MulIOp(x, y);
    too_many: AddIOp(x, y) => (x, y);
    names: AddIOp(x, y) => { let (low, _, _) = MulUIExtendedOp(x, y); low }
    on_the_root: MulUIExtendedOp(x, _).low => x;
    as_attribute: MulUIExtendedOp(x, _) { low: _ } => (x, x);
}

fn main() {}

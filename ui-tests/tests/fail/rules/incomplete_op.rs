use dialekt::prelude::*;
use dialekt_dialects::{arith::*, scf};

rules! {
    attribute: SubIOp(x, y) => CmpIOp(x, y);
    result_type: AddIOp(x, y) => AddIOp(ExtUIOp(x), y);
    constant_type: AddIOp(_, _) => ExtUIOp(const 1);
    named_constant: AddIOp(_, _) => { let one = const 1; one }
    regions: SelectOp(c, _, _) => scf::IfOp(c);
}

fn main() {}

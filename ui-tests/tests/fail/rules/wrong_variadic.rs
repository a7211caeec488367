use dialekt::prelude::*;
use dialekt_dialects::{arith::*, func::*};

rules! {
    op_for_list: ReturnOp(AddIOp(x, _)) => ReturnOp(x);
    list_for_single: AddIOp([x], _) => x;
    option_for_single: AddIOp(Some(x), _) => x;
    list_built: AddIOp(x, y) => SubIOp([x], y);
    list_given: CallOp(arguments) => NegFOp(arguments);
}

fn main() {}

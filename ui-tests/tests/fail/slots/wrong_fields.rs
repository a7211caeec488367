use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SetOp, FieldOp, ElementOp, ExchangeOp] });

#[op]
struct SetOp<'c> {
    value: Operand,
    #[field(stores = vaule)]
    cell: Operand,
}

#[op]
struct FieldOp<'c> {
    #[field(part = index)]
    whole: Operand,
    index: Operand,
    part: Output,
}

#[op]
struct ElementOp<'c> {
    #[field(loads)]
    array: Operand,
    index: Operand,
    value: Output,
}

#[op]
struct ExchangeOp<'c> {
    new: Operand,
    #[field(stores = new)]
    cell: Operand,
    old: Output,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [VarOp, TempOp, BothOp, SwapOp, GatherOp] });

#[op]
struct VarOp<'c> {
    #[field(slot)]
    cell: Operand,
}

#[op]
struct TempOp<'c> {
    value: Operand,
    #[field(initial = value)]
    cell: Output,
}

#[op]
struct BothOp<'c> {
    value: Operand,
    #[field(slot, initial = value, undefined = |_, _| todo!())]
    cell: Output,
}

#[op]
struct SwapOp<'c> {
    value: Operand,
    #[field(loads, stores = value)]
    cell: Operand,
}

#[op]
struct GatherOp<'c> {
    #[field(loads)]
    cells: Vec<Operand>,
    value: Output,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [VarOp] });

#[op]
struct VarOp<'c> {
    #[field(slot, initial = |_, _| 0)]
    cell: Output,
}

fn main() {}

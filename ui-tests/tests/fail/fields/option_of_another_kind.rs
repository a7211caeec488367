use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [StoreOp] });

#[op]
struct StoreOp<'c> {
    #[field(default = 0)]
    value: Operand,
    #[field(same_as = value)]
    offset: i64,
    #[field(blocks = 1)]
    target: Successor,
}

fn main() {}

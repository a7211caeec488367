use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [GlobalOp] });

#[op(format = "$id attr-dict")]
struct GlobalOp<'c> {
    #[field(symbol)]
    id: i64,
}

fn main() {}

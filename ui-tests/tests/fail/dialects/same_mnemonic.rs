use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp, PlusOp] });

#[op]
struct AddOp<'c>;

#[op(mnemonic = "add")]
struct PlusOp<'c>;

fn main() {}

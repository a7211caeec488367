use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOneOp] });

#[op(mnemonic = "add-one")]
struct AddOneOp<'c>;

fn main() {}

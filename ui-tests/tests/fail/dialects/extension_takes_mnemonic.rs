use dialekt::prelude::*;

dialect!(More extends Builtin { ops: [UnitOp] });

#[op(mnemonic = "module")]
struct UnitOp<'c>;

fn main() {}

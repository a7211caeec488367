use dialekt::prelude::*;

dialect!(Demo("demo") { groups: [Integers, Floats] });
dialect!(group Integers { ops: [AddOp] });
dialect!(group Floats { ops: [PlusOp] });

#[op]
struct AddOp<'c>;

#[op(mnemonic = "add")]
struct PlusOp<'c>;

fn main() {}

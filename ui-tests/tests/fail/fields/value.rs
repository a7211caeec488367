use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [AddOp] });

#[op(format = "$lhs `,` $rest attr-dict `:` type($lhs) `,` type($rest)")]
struct AddOp<'c> { lhs: Value, rest: Vec<Value> }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ZeroOp, OneOp] });

#[op(constant = 0)]
struct ZeroOp<'c> { result: Output }

#[op(traits(ConstantLike), constant = 1)]
struct OneOp<'c> { value: i32, result: Output }

fn main() {}

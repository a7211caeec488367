use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [NegateOp] });

#[op(fold = simplify)]
struct NegateOp<'c> { value: Operand, result: Output }

fn simplify<'c>(_: &mut Ir<'c>, _: Op) -> Option<Folded<'c>> { None }

fn main() {}

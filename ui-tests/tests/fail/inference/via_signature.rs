use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [UnwrapOp] });

#[op]
struct UnwrapOp<'c> {
    boxed: Operand,
    #[field(from = boxed, via = content)]
    result: Output,
}

fn content(ty: Type<'_>) -> Type<'_> { ty }

fn main() {}

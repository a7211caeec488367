use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] ops: [NopOp] });

#[type_def]
struct TokenType<'c>;

#[op]
struct NopOp<'c>;

fn main() {}

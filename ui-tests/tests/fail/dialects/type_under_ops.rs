use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [TokenType] });

#[type_def]
struct TokenType<'c>;

fn main() {}

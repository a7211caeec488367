use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def(verify)]
struct TokenType<'c>;

fn main() {}

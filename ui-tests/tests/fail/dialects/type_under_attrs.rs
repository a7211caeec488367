use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [TokenType] });

#[type_def]
struct TokenType<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def(syntax)]
struct TokenType<'c>;

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def]
#[derive(Debug, PartialEq)]
struct TokenType<'c>;

fn main() {}

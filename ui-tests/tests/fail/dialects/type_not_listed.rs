use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[type_def]
struct TokenType<'c>;

fn main() {}

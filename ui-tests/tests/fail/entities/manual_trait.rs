use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def(manual(Display))]
struct TokenType<'c>;

fn main() {}

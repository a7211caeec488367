use dialekt::prelude::*;

dialect!(More extends Builtin { types: [TokenType] });

#[type_def]
struct TokenType<'c>;

fn main() {}

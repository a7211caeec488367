use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def]
struct TokenType<'c>;

impl Verify for TokenType<'_> {
    fn verify(self) -> Result { Ok(()) }
}

fn main() {}

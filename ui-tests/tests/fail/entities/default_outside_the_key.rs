use dialekt::prelude::*;

dialect!(Demo("demo") { types: [TokenType] });

#[type_def]
struct TokenType<'c> {
    #[storage(skip)]
    #[field(default = 1)]
    uses: u32,
}

fn main() {}

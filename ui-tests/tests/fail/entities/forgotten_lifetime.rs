use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def]
struct WordType { width: u32 }

fn still_defined(ctx: &Context) -> u32 {
    WordType::get(ctx, 8).width()
}

fn main() {}

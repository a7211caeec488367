use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def]
struct WordType<'c>(u32);

fn main() {}

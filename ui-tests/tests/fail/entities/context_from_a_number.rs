use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def(context = width)]
struct WordType<'c> { width: u32 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def(format = "`<` $widht `>`")]
struct WordType<'c> { width: u32 }

fn main() {}

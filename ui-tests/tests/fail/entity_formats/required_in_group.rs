use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def(format = "(`<` $width^ `>`)?")]
struct WordType<'c> { width: u32 }

fn main() {}

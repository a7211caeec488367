use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[type_def(format = "`<` $sizes `,` $offset `>`")]
struct GridType<'c> { sizes: &'c [i64], offset: u32 }

fn main() {}

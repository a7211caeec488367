use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[type_def(format = "`<` $rows `>`")]
struct GridType<'c> { rows: u32, columns: u32, layers: u32 }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[type_def]
struct GridType<'c> { rows: u32, rows: u32 }

fn main() {}

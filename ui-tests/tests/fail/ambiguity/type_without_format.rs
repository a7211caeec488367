use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

#[type_def]
struct GridType<'c> { sizes: &'c [i64], strides: &'c [i64] }

fn main() {}

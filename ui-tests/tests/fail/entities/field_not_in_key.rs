use dialekt::prelude::*;

dialect!(Demo("demo") { types: [GridType] });

struct Layout(u32);

#[type_def]
struct GridType<'c> { layout: Layout }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [BoxType] });

#[type_def]
struct BoxType<'c> { content: Type }

fn main() {}

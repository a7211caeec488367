use dialekt::prelude::*;

dialect!(Demo("demo") { types: [BoxType] });

#[type_def(context = contents)]
struct BoxType<'c> { content: Type<'c> }

fn main() {}

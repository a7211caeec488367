use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [AccessAttr] });

#[attr_def(flags)]
struct AccessAttr<'c> { bits: u8 }

fn main() {}

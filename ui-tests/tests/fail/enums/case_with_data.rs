use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [ColourAttr] });

#[attr_def]
enum Colour { Red, Grey(u8) }

fn main() {}

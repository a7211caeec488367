use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [ColourAttr] });

#[attr_def]
enum Colour<'c> { Red, Green }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [ColourAttr] });

#[attr_def(separator = ", ")]
enum Colour { Red }

fn main() {}

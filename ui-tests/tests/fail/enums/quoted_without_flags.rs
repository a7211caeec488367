use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [Colour] });

#[attr_def(quoted)]
enum Colour { Red }

fn main() {}

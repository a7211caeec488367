use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [Colour] });

#[attr_def]
enum Colour { Red }

fn main() {}

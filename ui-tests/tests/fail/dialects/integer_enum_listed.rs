use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [Colour] });

#[attr_def(integer = i32)]
enum Colour { Red }

fn main() {}

use dialekt::prelude::*;

#[attr_def]
enum Colour { Red }

fn main() {}

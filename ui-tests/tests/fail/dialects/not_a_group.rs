use dialekt::prelude::*;

dialect!(Demo("demo") { groups: [Helpers] });

struct Helpers;

fn main() {}

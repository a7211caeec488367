use dialekt::prelude::*;

dialect!(Demo("demo") { depends_on: [I32] });

fn main() {}

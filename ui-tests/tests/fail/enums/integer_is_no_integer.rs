use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[attr_def(integer = I32)]
enum Level { Low, High }

fn main() {}

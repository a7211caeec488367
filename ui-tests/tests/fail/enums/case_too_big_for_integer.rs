use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[attr_def(integer = i8)]
enum Level { Low = 1, High = 300 }

fn main() {}

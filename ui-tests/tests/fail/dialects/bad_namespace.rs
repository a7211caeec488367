use dialekt::prelude::*;

dialect!(Demo("my.demo") {});

fn main() {}

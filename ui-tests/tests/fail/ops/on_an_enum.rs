use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[op]
enum Arithmetic { Add, Subtract }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { unknown_ops: allow });

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { syntax: parallel });

fn main() {}

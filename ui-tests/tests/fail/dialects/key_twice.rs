use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [], ops: [] });

fn main() {}

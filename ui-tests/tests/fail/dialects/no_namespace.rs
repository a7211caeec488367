use dialekt::prelude::*;

dialect!(Demo {});

fn main() {}

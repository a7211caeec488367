use dialekt::prelude::*;

#[interface(op)]
struct Costed;

fn main() {}

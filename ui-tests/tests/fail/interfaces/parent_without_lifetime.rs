use dialekt::prelude::*;

#[interface(op)]
trait Jump<'c>: Branch {}

fn main() {}

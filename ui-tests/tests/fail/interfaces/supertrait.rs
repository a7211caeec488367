use dialekt::prelude::*;

#[interface(op)]
trait Loop<'c>: Branch<'c> {}

fn main() {}

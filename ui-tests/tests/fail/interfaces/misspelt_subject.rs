use dialekt::prelude::*;

#[interface(attribute)]
trait Costed<'c> {}

fn main() {}

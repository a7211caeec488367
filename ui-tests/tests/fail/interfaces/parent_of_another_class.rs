use dialekt::prelude::*;

#[interface(op)]
trait Tiled<'c>: Shaped<'c> {}

fn main() {}

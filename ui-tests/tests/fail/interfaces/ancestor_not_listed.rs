use dialekt::prelude::*;

#[interface(type)]
trait Tiled<'c>: Shaped<'c> {}

#[interface(type)]
trait Packed<'c>: Tiled<'c> + VectorElement<'c> {}

fn main() {}

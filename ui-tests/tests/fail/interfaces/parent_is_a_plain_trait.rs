use dialekt::prelude::*;

trait Costed<'c> {}

#[interface(op)]
trait Priced<'c>: Costed<'c> {}

fn main() {}

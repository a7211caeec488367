use dialekt::prelude::*;

dialect!(Demo("demo") { interfaces: [Motto] });

#[interface(dialect)]
trait Motto<'c> {}

fn main() {}

use dialekt::prelude::*;

#[interface(dialect, verify = |_| Ok(()))]
trait Motto<'c> {}

fn main() {}

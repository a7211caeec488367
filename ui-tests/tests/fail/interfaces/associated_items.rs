use dialekt::prelude::*;

#[interface(type)]
trait Measured<'c> {
    const BITS: u32;
    type Unit;
}

fn main() {}

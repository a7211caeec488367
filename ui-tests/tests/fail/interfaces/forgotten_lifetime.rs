use dialekt::prelude::*;

#[interface(type)]
trait Measured {
    fn bits(self) -> u32;
}

fn main() {}

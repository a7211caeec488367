use dialekt::prelude::*;

#[interface(type)]
trait Measured<'c> {
    fn bits<T: From<u32>>(self) -> T;
}

fn main() {}

use dialekt::prelude::*;

#[interface(op)]
trait Costed<'c> {
    async fn cost(self) -> u32;
}

fn main() {}

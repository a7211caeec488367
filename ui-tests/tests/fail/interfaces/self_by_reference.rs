use dialekt::prelude::*;

#[interface(type)]
trait Measured<'c> {
    fn bits(&self) -> u32;
}

fn still_defined(ty: AnyMeasured<'_>) -> u32 {
    ty.bits()
}

fn main() {}

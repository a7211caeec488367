use dialekt::prelude::*;

#[derive(Clone, Copy, Model)]
struct MeasuredInteger<'c> { integer: IntegerType<'c> }

fn main() {}

use dialekt::prelude::*;

#[derive(Model)]
struct MeasuredInteger<'c>(IntegerType<'c>);

fn main() {}

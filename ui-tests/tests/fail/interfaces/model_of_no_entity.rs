use dialekt::prelude::*;

#[derive(Clone, Copy, Model)]
struct MeasuredText<'c>(&'c str);

fn main() {}

use dialekt::prelude::*;

#[pass]
pub struct Tidy;

fn main() {}

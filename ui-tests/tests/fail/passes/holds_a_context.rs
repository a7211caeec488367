use dialekt::prelude::*;

#[pass]
pub struct Tidy<'c> {
    ty: Type<'c>,
}

#[pass]
pub enum Other {}

fn main() {}

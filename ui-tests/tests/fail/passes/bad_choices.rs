use dialekt::prelude::*;

#[derive(dialekt::pass::PassOption)]
pub enum Level {
    Low,
    #[option(name = "low")]
    Lower,
    Exactly(u8),
}

#[derive(dialekt::pass::PassOption)]
pub struct Depth(u8);

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { types: [WordType] });

#[type_def]
struct WordType<'c> {
    #[field(default = "wide")]
    width: u32,
}

fn main() {}

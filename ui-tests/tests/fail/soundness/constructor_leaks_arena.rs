use dialekt::storage::{Arena, Storage};
use std::sync::OnceLock;

static FIRST: OnceLock<&str> = OnceLock::new();

#[derive(Storage)]
#[storage(construct = Name::new)]
struct Name<'u>(&'u str);

impl<'u> Name<'u> {
    fn new(text: &str, arena: &Arena<'u>) -> Self {
        Self(FIRST.get_or_init(|| arena.copy_str(text)))
    }
}

fn main() {}

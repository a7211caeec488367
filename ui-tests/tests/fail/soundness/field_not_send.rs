use dialekt::storage::Storage;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Storage)]
struct Shared<'u> {
    name: &'u str,
    #[storage(owned)]
    text: Rc<str>,
}

#[derive(Storage)]
struct Counted {
    id: u32,
    #[storage(skip)]
    uses: Cell<u32>,
}

fn main() {}

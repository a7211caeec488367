use dialekt::storage::Storage;
use std::time::Instant;

#[derive(Storage)]
struct Event {
    id: u32,
    #[storage(skip)]
    created: Instant,
}

fn main() {}

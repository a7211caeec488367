use dialekt::storage::Storage;
use std::collections::HashMap;

#[derive(Storage)]
struct Table<'u> {
    name: &'u str,
    entries: HashMap<u32, u32>,
}

fn main() {}

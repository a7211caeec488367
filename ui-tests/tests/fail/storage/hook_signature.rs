use dialekt::storage::{KeyHasher, Storage};

#[derive(Storage)]
#[storage(hash = hash_name)]
struct Entry(u32);

fn hash_name(_name: &str, _hasher: &mut KeyHasher) {}

fn main() {}

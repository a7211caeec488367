//! With a key of its own, a struct's fields are not copied from it, and may be `'static`.

use dialekt::storage::{Storage, StorageUniquer};
use std::hash::Hash;

#[derive(Storage)]
#[storage(key = usize, hash = |key, hasher| key.hash(hasher))]
#[storage(eq = |day, key| day.index == key)]
#[storage(construct = |index, _| Day { index, name: ["Monday", "Tuesday"][index] })]
struct Day {
    index: usize,
    name: &'static str,
}

fn main() {
    assert_eq!(StorageUniquer::new().get::<Day>(1).get().name, "Tuesday");
}

use dialekt::storage::{Mutable, Storage};

#[derive(Storage)]
struct Record<'u> {
    name: &'u str,
    members: Mutable<'u, Vec<u32>>,
}

fn main() {}

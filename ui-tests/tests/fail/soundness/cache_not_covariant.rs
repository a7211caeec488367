use dialekt::storage::Storage;
use std::sync::OnceLock;

#[derive(Storage)]
struct Path<'u> {
    text: &'u str,
    #[storage(skip)]
    stem: OnceLock<&'u str>,
}

fn main() {}

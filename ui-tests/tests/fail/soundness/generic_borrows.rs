use dialekt::storage::{Storage, StorageUniquer};
use std::sync::OnceLock;

#[derive(Storage)]
struct Cache<T>(#[storage(skip)] OnceLock<T>);

fn main() {
    let uniquer = StorageUniquer::new();
    let brief = String::from("brief");
    uniquer.get::<Cache<&str>>(()).0.set(&brief).unwrap();
}

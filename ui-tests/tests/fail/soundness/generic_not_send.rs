use dialekt::storage::{Storage, StorageUniquer};
use std::rc::Rc;

#[derive(Storage)]
struct Cache<T: Default>(#[storage(skip)] T);

fn main() {
    StorageUniquer::new().get::<Cache<Rc<u8>>>(());
}

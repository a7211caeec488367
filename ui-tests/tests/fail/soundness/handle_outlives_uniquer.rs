use dialekt::storage::{Storage, StorageUniquer};

#[derive(Storage)]
struct Name(String);

fn main() {
    let uniquer = StorageUniquer::new();
    let name = uniquer.get::<Name>("a");
    drop(uniquer);
    println!("{}", name.0);
}

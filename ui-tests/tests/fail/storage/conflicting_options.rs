use dialekt::storage::Storage;

#[derive(Storage)]
struct Entry {
    #[storage(skip, owned)]
    name: String,
}

fn main() {}

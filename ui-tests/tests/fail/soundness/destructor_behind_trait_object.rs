use dialekt::storage::Storage;

// The closure could own a cell and a guard, and so read a newer instance when it is dropped.
#[derive(Storage)]
struct Lazy<'u> {
    name: &'u str,
    #[storage(skip)]
    callback: Option<Box<dyn Fn() + Send + Sync + 'u>>,
}

fn main() {}

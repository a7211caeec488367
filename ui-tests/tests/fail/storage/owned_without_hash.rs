use dialekt::storage::Storage;

#[derive(Clone)]
struct Layout(Vec<u8>);

#[derive(Storage)]
struct Buffer {
    #[storage(owned)]
    layout: Layout,
}

fn main() {}

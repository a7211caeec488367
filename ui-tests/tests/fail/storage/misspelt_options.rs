use dialekt::storage::Storage;

#[derive(Storage)]
#[storage(constuct = Entry::new)]
struct Entry {
    id: u32,
    #[storage(skipp)]
    uses: u32,
}

fn main() {}

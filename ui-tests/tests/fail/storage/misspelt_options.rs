use dialekt::storage::Storage;

#[derive(Storage)]
#[storage(constuct = |_, _| todo!())]
struct Entry {
    id: u32,
    #[storage(skipp)]
    uses: u32,
}

fn main() {}

use dialekt::storage::Storage;

#[derive(Storage)]
struct Names<'u> {
    names: &'u [String],
}

fn main() {}

use dialekt::storage::Storage;

#[derive(Storage)]
struct Keyword {
    text: &'static str,
}

fn main() {}

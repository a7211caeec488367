use dialekt::storage::Storage;

#[derive(Storage)]
struct Pair<'a, 'b> {
    first: &'a str,
    second: &'b str,
}

fn main() {}

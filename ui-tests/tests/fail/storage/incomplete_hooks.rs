use dialekt::storage::Storage;

#[derive(Storage)]
#[storage(eq = |word, key| word.0.eq_ignore_ascii_case(key))]
struct Word(String);

#[derive(Storage)]
#[storage(key = &str)]
struct Path(Vec<String>);

fn main() {}

use dialekt::storage::Storage;

#[derive(Storage)]
#[storage(construct = |text, _| Name(text))]
struct Name<'u>(&'u str);

fn main() {}

use dialekt::storage::Storage;

#[derive(Default)]
struct Cache<'u>(std::sync::Mutex<Option<&'u str>>);

#[derive(Storage)]
struct Path<'u> {
    text: &'u str,
    #[storage(skip)]
    stem: Cache<'u>,
}

fn main() {}

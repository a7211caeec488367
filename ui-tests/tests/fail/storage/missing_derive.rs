use dialekt::storage::StorageUniquer;

struct Name(String);

fn main() {
    StorageUniquer::new().get::<Name>("a");
}

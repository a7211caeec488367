use dialekt::storage::Field;

#[derive(Clone, Copy, Field)]
struct Size {
    value: u32,
    #[storage(skip)]
    cached: std::time::Duration,
}

fn main() {}

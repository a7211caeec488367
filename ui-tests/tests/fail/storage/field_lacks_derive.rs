use dialekt::storage::{Field, Storage};

#[derive(Clone, Copy)]
struct Size(u32);

#[derive(Storage)]
struct Shape<'u> {
    sizes: &'u [Size],
}

#[derive(Clone, Copy, Field)]
enum Bound {
    Unknown,
    AtMost(Size),
}

fn main() {}

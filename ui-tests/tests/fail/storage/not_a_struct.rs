use dialekt::storage::{Field, Storage};

#[derive(Storage)]
enum Mode {
    Wrap,
    Saturate,
}

#[derive(Field)]
union Bits {
    int: u32,
    float: f32,
}

fn main() {}

use dialekt::storage::Field;

#[derive(Field)]
struct Point {
    x: i32,
    y: i32,
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[type_def]
enum Word { Short, Long }

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[type_def(view = |ty| ty.width() == 8)]
struct ByteType(IntegerType);

fn main() {}

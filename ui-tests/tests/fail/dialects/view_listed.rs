use dialekt::prelude::*;

dialect!(Demo("demo") { types: [ByteType] });

#[type_def(view = |ty| ty.width() == 8)]
struct ByteType<'c>(IntegerType<'c>);

fn main() {}

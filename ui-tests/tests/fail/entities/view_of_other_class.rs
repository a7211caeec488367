use dialekt::prelude::*;

dialect!(Demo("demo") {});

#[type_def(view = |_| true)]
struct NameType<'c>(StringAttr<'c>);

fn main() {}

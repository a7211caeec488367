use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [AccessAttr] });

#[attr_def(flags)]
enum Access { None = 0, Read }

fn main() {}

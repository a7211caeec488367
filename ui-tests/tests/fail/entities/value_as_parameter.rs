use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [UseAttr] });

#[attr_def]
struct UseAttr<'c> { value: Value }

fn main() {}

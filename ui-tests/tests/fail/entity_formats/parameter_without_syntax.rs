use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [StepAttr] });

#[derive(Clone, Copy, Field)]
struct Stride(u32);

#[attr_def]
struct StepAttr<'c> { stride: Stride }

fn main() {}

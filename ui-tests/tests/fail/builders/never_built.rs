#![deny(unused_must_use)]
use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [LoadOp] });

#[op]
struct LoadOp<'c> { alignment: Option<i64> }

fn load() {
    LoadOp::builder().alignment(8);
}

fn main() {}

use dialekt::prelude::*;

#[op(syntax = function)]
struct KernelOp<'c> {
    body: Region,
}

dialect!(Demo("demo") { ops: [KernelOp] });

fn main() {}

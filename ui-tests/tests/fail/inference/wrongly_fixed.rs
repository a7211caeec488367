use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [MakeOp] });

#[op]
struct MakeOp<'c> {
    #[field(fixed)]
    result: Output<IntegerType<'c>>,
}

fn main() {}

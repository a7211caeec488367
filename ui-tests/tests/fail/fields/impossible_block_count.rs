use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [ScopeOp] });

#[op]
struct ScopeOp<'c> {
    #[field(min_blocks = 2, max_blocks = 1)]
    body: Region,
}

fn main() {}

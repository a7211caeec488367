use dialekt::prelude::*;

dialect!(Demo("demo") { ops: [SplitOp] });

#[op(infer)]
struct SplitOp<'c> { left: Vec<Output>, right: Vec<Output> }

impl<'c> InferTypes<'c> for SplitOp<'c> {
    fn infer_types(self, _: &Ir<'c>) -> Result<Vec<Type<'c>>> { Ok(Vec::new()) }
}

fn main() {}

use dialekt::prelude::*;

dialect!(Demo("demo") { attrs: [SparseAttr] });

#[attr_def(markers(TensorEncoding))]
struct SparseAttr<'c>;

fn main() {}

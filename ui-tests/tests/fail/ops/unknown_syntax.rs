use dialekt::prelude::*;

#[op(syntax = functon, traits(Symbol), interfaces(FunctionLike))]
struct KernelOp<'c> {
    sym_name: StringAttr<'c>,
    function_type: Type<'c>,
    body: Region,
}

impl<'c> FunctionLike<'c> for KernelOp<'c> {}

dialect!(Demo("demo") { ops: [KernelOp] });

fn main() {}

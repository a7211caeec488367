//! Inlining, which must not make a loop take more of the stack in each iteration.

use super::allocation::may_be_scope;
use super::*;

/// The op whose regions an alloca lives as long as.
fn scope_of(ir: &Ir<'_>, alloca: Op) -> Option<Op> {
    alloca.ancestors(ir).find(|&op| may_be_scope(ir, op))
}

/// Stack memory that ends with the callee must have a place at the start of the caller: its size
/// is fixed, and it is allocated once in each call.
impl<'c> Inliner<'c> for MemRef {
    fn can_inline_op(self, ir: &Ir<'c>, op: Op) -> bool {
        let scope = op.isa::<AllocaOp>(ir).then(|| scope_of(ir, op)).flatten();
        scope.filter(|scope| scope.isa::<AnyFunctionLike>(ir)).is_none_or(|function| {
            op.operands(ir).is_empty() && op.block(ir) == function.region(ir, 0).entry(ir)
        })
    }
}

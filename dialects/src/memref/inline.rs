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

/// Moves the allocas of a callee's `body` out of the conditionals and sequential loops around
/// `call`. The iterations of a parallel loop each keep their own.
#[cfg(feature = "func")]
pub(crate) fn hoist_allocas(ir: &mut Ir<'_>, call: Op, body: Region) {
    let runs_in_turn = |op: Op| match op.dyn_cast::<AnyLoopLike>(ir) {
        Some(repeated) => repeated.yielded_values(ir).is_some(),
        None => op.isa::<AnyRegionBranch>(ir) && !may_be_scope(ir, op),
    };
    let entry = body.entry(ir).into_iter().flat_map(|block| block.ops(ir));
    let allocas: Vec<Op> = entry.filter(|op| op.isa::<AllocaOp>(ir)).collect();
    if allocas.is_empty() {
        return;
    }
    let outermost = call.ancestors(ir).find(|op| !op.parent(ir).is_some_and(runs_in_turn));
    let Some(start) = outermost.and_then(|op| op.parent_region(ir)?.entry(ir)) else { return };
    allocas.into_iter().rev().for_each(|alloca| ir.move_op(alloca, InsertPoint::Start(start)));
}

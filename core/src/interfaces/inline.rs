use crate::builtin::{Builtin, UnrealizedConversionCastOp};
use crate::ir::{Block, Builder, Ir, Op, Region, Value};
use crate::op::traits::{ConstantLike, ReturnLike};
use crate::{Type, interface};

/// A dialect whose ops take part in inlining. Nothing is inlined that has an op of a dialect
/// without it. The defaults allow all that is known to be safe: `impl Inliner<'_> for Poly {}`.
#[interface(dialect)]
pub trait Inliner<'c> {
    /// Whether a call of this dialect may be replaced by the body of `callee`.
    fn can_inline_call(self, _ir: &Ir<'c>, _call: Op, _callee: Op) -> bool {
        true
    }

    /// Whether a call of this dialect is inlined however much its callee costs.
    fn always_inlines(self, _ir: &Ir<'c>, _call: Op, _callee: Op) -> bool {
        false
    }

    /// What copying an op of this dialect adds to the code, the ops inside it aside. The default is
    /// 1, and 0 for a constant or a return.
    fn op_cost(self, ir: &Ir<'c>, op: Op) -> usize {
        usize::from(!op.has_trait::<ConstantLike>(ir) && !op.has_trait::<ReturnLike>(ir))
    }

    /// Whether an op of this dialect may be copied from a callee to its caller.
    fn can_inline_op(self, _ir: &Ir<'c>, _op: Op) -> bool {
        true
    }

    /// Whether the ops of `body` may go into `target`, a region of an op of this dialect. A region
    /// that is declared to have one block never gets several.
    fn can_inline_into(self, _ir: &Ir<'c>, _target: Region, _body: Region) -> bool {
        true
    }

    /// The results of the call, if this terminator of the callee returns. The default is the
    /// operands of a [`ReturnLike`] op.
    fn returned_values(self, ir: &Ir<'c>, terminator: Op) -> Option<Vec<Value>> {
        terminator.has_trait::<ReturnLike>(ir).then(|| terminator.operands(ir).collect())
    }

    /// Whether control never goes on from this terminator, so that it can stay as it is.
    fn is_dead_end(self, _ir: &Ir<'c>, _terminator: Op) -> bool {
        false
    }

    /// Whether this terminator of a nested region gives control back to the op around it, and so does
    /// not return from the function. A callee is inlined only if that is known of all of them.
    ///
    /// It need not be said of a terminator that has `HasParent`, is implicit, or ends a region of a
    /// [`RegionBranch`](super::RegionBranch), unless the callee's own blocks end in the same kind of op.
    fn yields_to_parent(self, _ir: &Ir<'c>, _terminator: Op) -> bool {
        false
    }

    /// Adapts a copy of a callee of this dialect just before it replaces `call`. The entry block of
    /// `body` still has the callee's arguments, and the returns are still there. It may add and
    /// change ops in `body` and move ops to the caller, but not add blocks.
    fn adapt_body(self, _ir: &mut Ir<'c>, _call: Op, _callee: Op, _body: Region) {}

    /// Builds the branch that stands for a return of this dialect. Without one, only callees with
    /// one block are inlined.
    fn build_jump(
        self,
        _builder: &mut Builder<'_, 'c>,
        _to: Block,
        _values: &[Value],
    ) -> Option<Op> {
        None
    }

    /// Converts an argument or result of a call of this dialect whose type is not the callee's.
    /// Without a cast, such a call stays.
    fn build_cast(
        self,
        _builder: &mut Builder<'_, 'c>,
        _value: Value,
        _ty: Type<'c>,
    ) -> Option<Value> {
        None
    }
}

impl<'c> Inliner<'c> for Builtin {
    fn can_inline_op(self, ir: &Ir<'c>, op: Op) -> bool {
        op.isa::<UnrealizedConversionCastOp<'c>>(ir)
    }

    fn can_inline_into(self, _: &Ir<'c>, _: Region, _: Region) -> bool {
        false
    }
}

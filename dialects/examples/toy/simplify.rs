//! Folds and canonicalization patterns.

use crate::dialect::*;
use dialekt::prelude::*;

/// The field of a constant struct is a constant.
impl<'c> Fold<'c> for FieldOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        let fields = known.input::<ArrayAttr>()?.values();
        Some((*fields.get(usize::try_from(self.index(ir)).ok()?)?).into())
    }
}

/// A constant can be written in the new shape.
impl<'c> Fold<'c> for ReshapeOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        let ty = self.result(ir).ty(ir).cast::<ShapedType>();
        Some(known.input::<DenseElementsAttr>()?.reshape(ty).ok()?.into())
    }
}

/// `transpose(transpose(x))` is `x`. The cast folds away if the types are the same.
pub fn undo_transpose<'c>(op: TransposeOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let original = op.input(rewriter).defined_by::<TransposeOp>(rewriter)?.input(rewriter);
    let ty = op.result(rewriter).ty(rewriter);
    have_compatible_shapes([original.ty(rewriter), ty].into_iter()).then(|| {
        rewriter.replace_with(op, |builder| CastOp::build(builder, original, ty));
    })
}

/// `reshape(reshape(x))` is `reshape(x)`.
pub fn merge_reshapes<'c>(op: ReshapeOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let original = op.input(rewriter).defined_by::<ReshapeOp>(rewriter)?.input(rewriter);
    rewriter.set_operand(*op, 0, original);
    Some(())
}

//! Shape inference: an interface of Toy's own, and the pass that uses it.

use crate::dialect::*;
use dialekt::prelude::*;

/// An op whose one result has a shape that follows from those of its operands.
#[interface(op)]
pub trait InferShape<'c> {
    /// The type of the result. The default is that of the first operand.
    fn inferred_type(self, ir: &Ir<'c>) -> Type<'c> {
        Into::<Op>::into(self).operand(ir, 0).ty(ir)
    }
}

impl<'c> InferShape<'c> for AddOp<'c> {}

impl<'c> InferShape<'c> for MulOp<'c> {}

impl<'c> InferShape<'c> for CastOp<'c> {}

impl<'c> InferShape<'c> for ConstantOp<'c> {
    fn inferred_type(self, ir: &Ir<'c>) -> Type<'c> {
        self.value(ir).ty().into()
    }
}

impl<'c> InferShape<'c> for TransposeOp<'c> {
    fn inferred_type(self, ir: &Ir<'c>) -> Type<'c> {
        let ty = self.input(ir).ty(ir);
        let Some(ranked) = ty.dyn_cast::<RankedTensorType>() else { return ty };
        let shape: Vec<i64> = ranked.shape().iter().rev().copied().collect();
        RankedTensorType::get(&shape, ranked.element_type()).into()
    }
}

/// Gives every tensor inside `root` a shape. Toy has no loops, so one walk in order is enough.
pub fn infer_shapes(ir: &mut Ir<'_>, root: Op) -> Result {
    let has_no_shape = |ty: Type<'_>| ty.isa::<UnrankedTensorType>();
    for op in root.descendants(ir).collect::<Vec<_>>() {
        if op.results(ir).types().any(has_no_shape) {
            let ty = op.dyn_cast::<AnyInferShape>(ir).map(|op| op.inferred_type(ir));
            let Some(ty) = ty.filter(|&ty| !has_no_shape(ty)) else {
                return Err(op.error(ir, "has a result whose shape cannot be inferred"));
            };
            ir.set_type(op.result(ir, 0), ty);
        }
    }
    Ok(())
}

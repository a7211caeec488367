//! An identity such as `x * 1` passes a signaling NaN on as it is, which LLVM allows too.

use super::*;

impl<'c> Fold<'c> for NegFOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: NegFOpConstants<'_, 'c>) -> Option<Folded<'c>> {
        let operand = self.operand(ir);
        if let Some(inner) = operand.defined_by::<NegFOp>(ir) {
            return Some(inner.operand(ir).into());
        }
        map(operand.ty(ir), known.operand?, &|a: &Float| a.checked_neg()).map(Into::into)
    }
}

binary_folds! {
    // Only negative zero is neutral: -0 + 0 is 0.
    AddFOp => |op| {
        op.identity::<Float>(|b| b.is_zero() && b.is_negative())
            .or_else(|| op.evaluate::<Float>(|a, b| a.checked_add(*b)))
    },
    SubFOp => |op| {
        op.identity::<Float>(|b| b.is_zero() && !b.is_negative())
            .or_else(|| op.evaluate::<Float>(|a, b| a.checked_sub(*b)))
    },
    MulFOp => |op| {
        let flags = || op.op.cast::<MulFOp>(op.ir).fastmath(op.ir);
        let zero_wins = || flags().contains(FastMathFlags::NNAN | FastMathFlags::NSZ);
        op.identity::<Float>(|b| b.is_one())
            .or_else(|| op.absorbed::<Float>(|b| b.is_zero() && zero_wins()))
            .or_else(|| op.evaluate::<Float>(|a, b| a.checked_mul(*b)))
    },
    DivFOp => |op| {
        op.identity::<Float>(|b| b.is_one())
            .or_else(|| op.evaluate::<Float>(|a, b| a.checked_div(*b)))
    },
    RemFOp => |op| op.evaluate::<Float>(|a, b| a.checked_rem(*b)),
    MaximumFOp => |op| pick(op, |b| b.is_infinite() && b.is_negative(), |a, b| Some(a.maximum(*b))),
    MinimumFOp => |op| pick(op, |b| b.is_infinite() && !b.is_negative(), |a, b| Some(a.minimum(*b))),
    MaxNumFOp => |op| pick(op, |b| b.is_nan(), |a, b| Some(a.maxnum(*b))),
    MinNumFOp => |op| pick(op, |b| b.is_nan(), |a, b| Some(a.minnum(*b))),
}

/// A minimum or maximum, given the value that never wins.
fn pick<'c>(
    op: &Binary<'_, 'c>,
    loses: fn(&Float) -> bool,
    function: fn(&Float, &Float) -> Option<Float>,
) -> Option<Folded<'c>> {
    op.repeated().or_else(|| op.identity(loses)).or_else(|| op.evaluate(function))
}

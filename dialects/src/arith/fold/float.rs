//! An identity such as `x * 1` passes a signaling NaN on as it is, which LLVM allows too.

use super::*;

pub fn negate<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    let original = input_of::<NegFOp>(op.ir, op.input).map(Into::into);
    original.or_else(|| op.evaluate(|a: &Float| a.checked_neg()))
}

/// Only negative zero is neutral: -0 + 0 is 0.
pub fn add<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.identity::<Float>(|b| b.is_zero() && b.is_negative())
        .or_else(|| op.evaluate::<Float>(|a, b| a.checked_add(*b)))
}

pub fn subtract<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.identity::<Float>(|b| b.is_zero() && !b.is_negative())
        .or_else(|| op.evaluate::<Float>(|a, b| a.checked_sub(*b)))
}

pub fn multiply<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    let flags = || op.op.cast::<MulFOp>(op.ir).fastmath(op.ir);
    let zero_wins = || flags().contains(FastMathFlags::NNAN | FastMathFlags::NSZ);
    op.identity::<Float>(|b| b.is_one())
        .or_else(|| op.absorbed::<Float>(|b| b.is_zero() && zero_wins()))
        .or_else(|| op.evaluate::<Float>(|a, b| a.checked_mul(*b)))
}

pub fn divide<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.identity::<Float>(|b| b.is_one()).or_else(|| op.evaluate::<Float>(|a, b| a.checked_div(*b)))
}

pub fn remainder<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate::<Float>(|a, b| a.checked_rem(*b))
}

pub fn maximum<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, |b| b.is_infinite() && b.is_negative(), |a, b| Some(a.maximum(*b)))
}

pub fn minimum<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, |b| b.is_infinite() && !b.is_negative(), |a, b| Some(a.minimum(*b)))
}

pub fn max_number<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, |b| b.is_nan(), |a, b| Some(a.maxnum(*b)))
}

pub fn min_number<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, |b| b.is_nan(), |a, b| Some(a.minnum(*b)))
}

/// A minimum or maximum, given the value that never wins.
fn pick<'c>(
    op: &Binary<'_, 'c>,
    loses: fn(&Float) -> bool,
    function: fn(&Float, &Float) -> Option<Float>,
) -> Option<Folded<'c>> {
    op.repeated().or_else(|| op.identity(loses)).or_else(|| op.evaluate(function))
}

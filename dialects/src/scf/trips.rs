//! How often a counted loop runs.

use crate::arith::{AddIOp, IntegerOverflowFlags};
use dialekt::prelude::*;

/// The value of a bound that is known. Fixed ones are of type `index`.
pub(super) fn known(ir: &Ir<'_>, bound: LoopBound) -> Option<ApInt> {
    match bound {
        LoopBound::Fixed(number) => Some(ApInt::from_i64(64, number)),
        LoopBound::Value(value) => value.constant(ir).map(IntegerAttr::value),
    }
}

/// The number of values in a range, if it is known and fits. A range whose step is not positive
/// is invalid, and counts as empty.
pub(super) fn trip_count(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> Option<u64> {
    let step = known(ir, range.step);
    if step.as_ref().is_some_and(|step| step.is_zero() || is_signed && step.is_negative()) {
        return Some(0);
    }
    match length(ir, range, is_signed)? {
        length if length.is_zero() => Some(0),
        length => length.udiv_ceil(&step?)?.to_u64(),
    }
}

/// How far the upper bound is above the lower one, as an unsigned number: zero if it is not above.
fn length(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> Option<ApInt> {
    let empty = ApInt::zero(1);
    if range.lower == range.upper {
        return Some(empty);
    }
    if let Some(offset) = offset(ir, range, is_signed) {
        return Some(if is_signed && offset.is_negative() { empty } else { offset });
    }
    let (lower, upper) = (known(ir, range.lower)?, known(ir, range.upper)?);
    let order = if is_signed { lower.signed_cmp(&upper) } else { lower.unsigned_cmp(&upper) };
    Some(if order.is_lt() { upper.overflowing_usub(&lower).0 } else { empty })
}

/// The constant that is added to the lower bound, without overflow, to get the upper one.
fn offset(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> Option<ApInt> {
    let LoopBound::Value(upper) = range.upper else { return None };
    let sum = upper.defined_by::<AddIOp>(ir)?;
    let exact = if is_signed { IntegerOverflowFlags::NSW } else { IntegerOverflowFlags::NUW };
    (sum.overflow_flags(ir).contains(exact) && range.lower == sum.lhs(ir).into()).then_some(())?;
    known(ir, sum.rhs(ir).into())
}

/// Whether constants show that the step after the last iteration may leave the range of the type,
/// so that a plain addition would come back below the upper bound.
pub(super) fn last_step_wraps(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> bool {
    let (Some(upper), Some(step)) = (known(ir, range.upper), known(ir, range.step)) else {
        return false;
    };
    let minus = |a: &ApInt, b: &ApInt| a.overflowing_usub(b).0;
    let highest = minus(&upper, &ApInt::one(upper.width()));
    let slack = known(ir, range.lower).and_then(|lower| minus(&highest, &lower).urem(&step));
    let last = slack.map_or(highest.clone(), |slack| minus(&highest, &slack));
    let (_, wraps) =
        if is_signed { last.overflowing_sadd(&step) } else { last.overflowing_uadd(&step) };
    wraps && trip_count(ir, range, is_signed) != Some(0)
}

/// The number of points in a grid of signed ranges.
pub(super) fn grid_trip_count(ir: &Ir<'_>, ranges: &[LoopRange]) -> Option<u64> {
    let counts = ranges.iter().map(|&range| trip_count(ir, range, true));
    if counts.clone().any(|count| count == Some(0)) {
        return Some(0);
    }
    { counts }.try_fold(1u64, |product, count| product.checked_mul(count?))
}

//! How often a counted loop runs.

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
    let (lower, upper) = (known(ir, range.lower)?, known(ir, range.upper)?);
    let order = if is_signed { lower.signed_cmp(&upper) } else { lower.unsigned_cmp(&upper) };
    Some(if order.is_lt() { upper.overflowing_usub(&lower).0 } else { empty })
}

/// The number of points in a grid of signed ranges.
pub(super) fn grid_trip_count(ir: &Ir<'_>, ranges: &[LoopRange]) -> Option<u64> {
    let counts = ranges.iter().map(|&range| trip_count(ir, range, true));
    if counts.clone().any(|count| count == Some(0)) {
        return Some(0);
    }
    { counts }.try_fold(1u64, |product, count| product.checked_mul(count?))
}

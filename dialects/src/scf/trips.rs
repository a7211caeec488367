//! How often a loop runs.

use super::{WhileOp, yielded};
use crate::arith::{AddIOp, CmpIOp, CmpIPredicate, IntegerOverflowFlags, SubIOp};
use dialekt::prelude::*;

/// The value of a bound that is known. Fixed ones are of type `index`.
pub(super) fn known(ir: &Ir<'_>, bound: LoopBound) -> Option<ApInt> {
    match bound {
        LoopBound::Fixed(number) => Some(ApInt::from_i64(64, number)),
        LoopBound::Value(value) => value.constant(ir).map(IntegerAttr::value),
    }
}

/// Whether a step is above zero, if that is known.
pub(super) fn is_positive(ir: &Ir<'_>, step: LoopBound, is_signed: bool) -> Option<bool> {
    known(ir, step).map(|step| !(step.is_zero() || is_signed && step.is_negative()))
}

/// The number of values in a range, if it is known and fits.
pub(super) fn trip_count(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> Option<u64> {
    if is_positive(ir, range.step, is_signed) == Some(false) {
        return Some(0);
    }
    match length(ir, range, is_signed)? {
        length if length.is_zero() => Some(0),
        length => length.udiv_ceil(&known(ir, range.step)?)?.to_u64(),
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

/// Whether the step after the last iteration may leave the range of the type, so that a plain
/// addition would come back below the upper bound.
pub(super) fn last_step_may_wrap(ir: &Ir<'_>, range: LoopRange, is_signed: bool) -> bool {
    if trip_count(ir, range, is_signed) == Some(0) {
        return false;
    }
    let Some(step) = known(ir, range.step) else { return true };
    let Some(upper) = known(ir, range.upper) else { return !step.is_one() };
    let minus = |a: &ApInt, b: &ApInt| a.overflowing_usub(b).0;
    let highest = minus(&upper, &ApInt::one(upper.width()));
    let slack = known(ir, range.lower).and_then(|lower| minus(&highest, &lower).urem(&step));
    let last = slack.map_or(highest.clone(), |slack| minus(&highest, &slack));
    let (_, wraps) =
        if is_signed { last.overflowing_sadd(&step) } else { last.overflowing_uadd(&step) };
    wraps
}

/// The number of points in a grid of signed ranges.
pub(super) fn grid_trip_count(ir: &Ir<'_>, ranges: &[LoopRange]) -> Option<u64> {
    let counts = ranges.iter().map(|&range| trip_count(ir, range, true));
    if counts.clone().any(|count| count == Some(0)) {
        return Some(0);
    }
    { counts }.try_fold(1u64, |product, count| product.checked_mul(count?))
}

/// A value without the constant that is added to it or taken from it, and whether that is odd.
fn without_increment(ir: &Ir<'_>, value: Value) -> (Value, bool) {
    let op = value.defining_op(ir).filter(|op| op.isa::<AddIOp>(ir) || op.isa::<SubIOp>(ir));
    let parts = op.and_then(|op| Some((op.operand(ir, 0), known(ir, op.operand(ir, 1).into())?)));
    parts.map_or((value, false), |(base, increment)| (base, increment.bit(0)))
}

/// Whether the loop goes on only while a counter differs from a limit, and each iteration moves
/// the counter by the same odd amount. Such a counter comes to every value of its type.
pub(super) fn counts_to_a_limit<'c>(ir: &Ir<'c>, op: WhileOp<'c>) -> bool {
    use CmpIPredicate::*;
    let end = op.condition_op(ir);
    let Some(test) = end.condition(ir).defined_by::<CmpIOp>(ir) else { return false };
    let argument_of = |region: Region, value: Value| match value.definition(ir) {
        Definition::Argument(block, index) if region.entry(ir) == Some(block) => Some(index),
        _ => None,
    };
    let moves_oddly = |tested: Value| {
        let (counter, _) = without_increment(ir, tested);
        let next = yielded(ir, op.after(ir))[argument_of(op.before(ir), counter)?];
        let (received, is_odd_after) = without_increment(ir, next);
        let passed = end.values(ir).at(argument_of(op.after(ir), received)?);
        let (origin, is_odd_before) = without_increment(ir, passed);
        Some(origin == counter && is_odd_before != is_odd_after)
    };
    let is_fixed = |limit: Value| op.is_invariant(ir, limit) || super::is_number(ir, limit);
    let (lhs, rhs) = (test.lhs(ir), test.rhs(ir));
    matches!(test.predicate(ir), Ne | Slt | Sgt | Ult | Ugt)
        && [(lhs, rhs), (rhs, lhs)]
            .into_iter()
            .any(|(tested, limit)| is_fixed(limit) && moves_oddly(tested) == Some(true))
}

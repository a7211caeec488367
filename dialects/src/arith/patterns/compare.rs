use super::*;
use std::cmp::Ordering;

/// Two widened values are equal when the narrow ones are.
pub fn narrow_equality<'c>(op: CmpIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let Widened { lhs, rhs, .. } = Widened::operands_of(rewriter, *op)?;
    let predicate = op.predicate(rewriter);
    matches!(predicate, CmpIPredicate::Eq | CmpIPredicate::Ne).then_some(())?;
    replace(rewriter, op, |builder| CmpIOp::build(builder, predicate, lhs, rhs))
}

/// The negation of a comparison is the opposite comparison.
pub fn invert_comparison<'c>(op: XOrIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let inner = op.lhs(rewriter).defined_by::<CmpIOp>(rewriter)?;
    is_true(rewriter, op.rhs(rewriter)).then_some(())?;
    let (lhs, rhs) = (inner.lhs(rewriter), inner.rhs(rewriter));
    let predicate = inner.predicate(rewriter).inverted();
    replace(rewriter, op, |builder| CmpIOp::build(builder, predicate, lhs, rhs))
}

/// A converted integer is compared with a constant as an integer, where rounding cannot matter.
pub fn compare_as_integers<'c>(op: CmpFOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let bound = op.rhs(rewriter).constant::<FloatAttr>(rewriter)?.value();
    let source = FromInteger::of(rewriter, op.lhs(rewriter))?;
    let ty = source.integer.ty(rewriter);
    let predicate = op.predicate(rewriter);
    let accepts = |order| predicate.accepts(Some(order));
    let (bound, at_bound) = match place_bound(&source, width_of(ty), bound)? {
        Place::Outside(order) => (None, order),
        Place::Near(bound, order) => (Some(bound), order),
    };
    let verdicts = [Ordering::Less, at_bound, Ordering::Greater].map(accepts);
    match bound.zip(predicate_of(verdicts, source.is_signed)) {
        Some((bound, predicate)) => replace(rewriter, op, |builder| {
            let bound = make_int(builder, ty, &bound);
            CmpIOp::build(builder, predicate, source.integer, bound)
        }),
        None => replace(rewriter, op, |builder| ConstantOp::bool(builder, accepts(at_bound))),
    }
}

/// Where a float lies among the integers of a type.
enum Place {
    /// Every integer is in this order to it.
    Outside(Ordering),
    /// The float without its fraction, and the order of that to the float.
    Near(ApInt, Ordering),
}

fn place_bound(source: &FromInteger, width: u32, bound: Float) -> Option<Place> {
    let FromInteger { is_signed, format, magnitude_bits, .. } = *source;
    // An integer that is too large becomes an infinity, NaN, or the largest value. That does no
    // harm while it stays beyond the bound.
    let may_overflow = match format.has_infinity() {
        true => bound.is_finite() || width <= format.precision(),
        false => !format.has_nan() && Float::largest(format, false) != Some(bound.abs()),
    };
    if bound.is_nan() || !source.is_in_range() && !may_overflow {
        return None;
    }
    // Integers of this many bits may be rounded onto the bound, or past it.
    let rounded = format.precision() + 1..=magnitude_bits + 1;
    let magnitude = bound.abs().to_unsigned(magnitude_bits.min(ApInt::MAX_WIDTH - 1) + 1);
    if magnitude.is_some_and(|magnitude| rounded.contains(&magnitude.active_bits()))
        && width > format.precision()
    {
        return None;
    }
    let (convert, lowest, highest): (fn(_, &_) -> _, _, _) = match is_signed {
        true => (Float::from_signed, ApInt::signed_min(width), ApInt::signed_max(width)),
        false => (Float::from_unsigned, ApInt::zero(width), ApInt::all_ones(width)),
    };
    let order = |integer: &ApInt| convert(format, integer)?.compare(bound);
    if order(&highest)?.is_lt() {
        return Some(Place::Outside(Ordering::Less));
    }
    if order(&lowest)?.is_gt() {
        return Some(Place::Outside(Ordering::Greater));
    }
    let whole = if is_signed { bound.to_signed(width) } else { bound.to_unsigned(width) }?;
    order(&whole).map(|order| Place::Near(whole, order))
}

/// The predicate with these verdicts on less, equal and greater, unless they are all the same.
fn predicate_of(verdicts: [bool; 3], is_signed: bool) -> Option<CmpIPredicate> {
    use CmpIPredicate::*;
    let ordering = if is_signed { [Slt, Sle, Sgt, Sge] } else { [Ult, Ule, Ugt, Uge] };
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
    let fits = |predicate: &CmpIPredicate| orders.map(|order| predicate.accepts(order)) == verdicts;
    [Eq, Ne].into_iter().chain(ordering).find(fits)
}

/// Inside a choice of a select, another select on the same condition is decided.
pub fn nested_select<'c>(op: SelectOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (condition, yes, no) =
        (op.condition(rewriter), op.true_value(rewriter), op.false_value(rewriter));
    let decided = |choice: Value| {
        let inner = producer::<SelectOp>(rewriter, choice)?;
        (inner.condition(rewriter) == condition).then_some(inner)
    };
    let (yes, no) = match decided(no) {
        Some(inner) => (yes, inner.false_value(rewriter)),
        None => (decided(yes)?.true_value(rewriter), no),
    };
    replace(rewriter, op, |builder| SelectOp::build(builder, condition, yes, no))
}

/// A select on a negated condition swaps its choices.
pub fn negated_condition<'c>(op: SelectOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let negation = producer::<XOrIOp>(rewriter, op.condition(rewriter))?;
    is_true(rewriter, negation.rhs(rewriter)).then_some(())?;
    let condition = negation.lhs(rewriter);
    let (yes, no) = (op.true_value(rewriter), op.false_value(rewriter));
    replace(rewriter, op, |builder| SelectOp::build(builder, condition, no, yes))
}

/// A choice between one and zero is the condition or its negation, widened.
pub fn select_bit<'c>(op: SelectOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let yes = scalar_int(rewriter, op.true_value(rewriter))?;
    let no = scalar_int(rewriter, op.false_value(rewriter))?;
    let ty = op.result(rewriter).ty(rewriter);
    let is_negated = yes.is_zero() && no.is_one();
    // Where the condition itself will do, that is the fold's to find.
    let is_widened = yes.is_one() && no.is_zero() && !I1::matches(ty);
    (SignlessInteger::matches(ty) && (is_negated || is_widened)).then_some(())?;
    let mut bit = op.condition(rewriter);
    if is_negated {
        let mask = ConstantOp::bool(rewriter, true).result(rewriter);
        bit = XOrIOp::build(rewriter, bit, mask).result(rewriter);
    }
    if !I1::matches(ty) {
        bit = ExtUIOp::build(rewriter, bit, ty).result(rewriter);
    }
    rewriter.replace_op(op, &[bit]);
    Some(())
}

use super::*;
use std::cmp::Ordering;

rules! {
    pub product_of_negations:
        MulFOp(NegFOp(x), NegFOp(y)) { fastmath } => MulFOp(x, y) { fastmath };
    pub quotient_of_negations:
        DivFOp(NegFOp(x), NegFOp(y)) { fastmath } => DivFOp(x, y) { fastmath };

    /// An integer goes straight to the narrow float, unless the wide one makes it round twice.
    pub convert_directly: {
        TruncFOp(wide @ SIToFPOp(x)) { rounding_mode: None }: to
            if FromInteger::of(ir, wide)?.rounds_once(format_of(to)?) => SIToFPOp(x);
        TruncFOp(wide @ UIToFPOp(x)) { rounding_mode: None }: to
            if FromInteger::of(ir, wide)?.rounds_once(format_of(to)?) => UIToFPOp(x);
    }
}

/// A float that was made from an integer.
struct FromInteger {
    integer: Value,
    is_signed: bool,
    format: FloatFormat,
    /// The integer's magnitude is at most two to this power.
    magnitude_bits: u32,
}

impl FromInteger {
    fn of(ir: &Ir<'_>, float: Value) -> Option<Self> {
        let signed = input_of::<SIToFPOp>(ir, float);
        let integer = signed.or_else(|| input_of::<UIToFPOp>(ir, float))?;
        let format = format_of(float.ty(ir)).filter(|it| it.has_zero() && it.has_sign())?;
        let magnitude_bits = width_of(integer.ty(ir)).checked_sub(signed.is_some().into())?;
        Some(Self { integer, is_signed: signed.is_some(), format, magnitude_bits })
    }

    /// Whether no integer is beyond the range of the format.
    fn is_in_range(&self) -> bool {
        i64::from(self.magnitude_bits) <= self.format.max_exponent().into()
    }

    /// An integer that the wide format rounds may be too large for the narrow one either way.
    fn rounds_once(&self, narrow: FloatFormat) -> bool {
        let precision = self.format.precision();
        let overflows = i64::from(narrow.max_exponent()) < precision.into();
        self.is_in_range() && (self.magnitude_bits <= precision || overflows)
    }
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
    rewriter.replace_with(op, |b| match bound.zip(predicate_of(verdicts, source.is_signed)) {
        Some((bound, predicate)) => {
            let bound = ConstantOp::build(b, IntegerAttr::from_ap_int(ty, &bound).into()).result(b);
            Op::from(CmpIOp::build(b, predicate, source.integer, bound))
        }
        None => ConstantOp::bool(b, accepts(at_bound)).into(),
    });
    Some(())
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

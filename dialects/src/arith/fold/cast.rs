use super::*;

pub fn extend_unsigned<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    op.merged::<ExtUIOp>().or_else(|| op.resize(ApInt::zext))
}

pub fn extend_signed<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    op.merged::<ExtSIOp>().or_else(|| op.resize(ApInt::sext))
}

pub fn truncate<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    truncate_again(op).or_else(|| op.resize(ApInt::trunc))
}

pub fn extend_float<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    contracted(op).or_else(|| convert_exactly(op))
}

pub fn truncate_float<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    narrow_widened(op).or_else(|| convert_exactly(op))
}

pub fn to_float<'c>(
    convert: fn(FloatFormat, &ApInt) -> Option<Float>,
) -> impl Fn(&mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    move |op| op.evaluate(|a| convert(format_of(op.ty)?, a))
}

pub fn to_integer<'c>(
    convert: fn(Float, u32) -> Option<ApInt>,
) -> impl Fn(&mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    move |op| op.evaluate(|&a| convert(a, width_of(op.ty)))
}

impl<'c> Unary<'_, 'c> {
    #[inline]
    pub(crate) fn resize(&self, to_width: fn(&ApInt, u32) -> ApInt) -> Option<Folded<'c>> {
        self.evaluate(|a| Some(to_width(a, width_of(self.ty))))
    }

    /// Makes the op cast `source` instead.
    fn take_from(&mut self, source: Value) -> Option<Folded<'c>> {
        self.ir.set_operand(self.op, 0, source);
        Some(Folded::InPlace)
    }

    /// Skips a `T` that makes the input.
    fn merged<T: OpCast<'c> + Into<Op>>(&mut self) -> Option<Folded<'c>> {
        self.take_from(input_of::<T>(self.ir, self.input)?)
    }

    /// Narrows `source` directly, which was widened without loss to make the input.
    fn narrow_from(&mut self, source: Value) -> Option<Folded<'c>> {
        match source.ty(self.ir) {
            ty if ty == self.ty => Some(source.into()),
            ty if width_of(ty) > width_of(self.ty) => self.take_from(source),
            _ => None,
        }
    }
}

fn truncate_again<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    let widened =
        input_of::<ExtUIOp>(op.ir, op.input).or_else(|| input_of::<ExtSIOp>(op.ir, op.input));
    if let Some(source) = widened {
        return op.narrow_from(source);
    }
    // The op's flags now speak of the bits that the first truncation dropped too. If that one
    // promises either, those are zero for every value that the op's `nuw` allows.
    let (outer, inner) = (op.op.cast::<TruncIOp>(op.ir), op.input.defined_by::<TruncIOp>(op.ir)?);
    let promised = inner.overflow_flags(op.ir);
    let known = if promised.is_empty() { promised } else { promised | IntegerOverflowFlags::NUW };
    outer.set_overflow_flags(op.ir, outer.overflow_flags(op.ir) & known);
    op.take_from(inner.input(op.ir))
}

/// Rounding and widening again may be left out if both ops allow contraction.
fn contracted<'c>(op: &Unary<'_, 'c>) -> Option<Folded<'c>> {
    let inner = op.input.defined_by::<TruncFOp>(op.ir)?;
    let shared = inner.fastmath(op.ir)? & op.op.cast::<ExtFOp>(op.ir).fastmath(op.ir)?;
    let source = inner.input(op.ir);
    (shared.contains(FastMathFlags::CONTRACT) && source.ty(op.ir) == op.ty).then(|| source.into())
}

fn narrow_widened<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    let source = input_of::<ExtFOp>(op.ir, op.input)?;
    let (narrow, wide) = (format_of(source.ty(op.ir))?, format_of(op.input.ty(op.ir))?);
    if holds_all(wide, narrow) { op.narrow_from(source) } else { None }
}

/// Whether every value of `narrow` is one of `wide`. More bits alone do not make it so.
fn holds_all(wide: FloatFormat, narrow: FloatFormat) -> bool {
    let features = [
        FloatFormat::has_infinity,
        FloatFormat::has_nan,
        FloatFormat::has_zero,
        FloatFormat::has_negative_zero,
        FloatFormat::has_sign,
    ];
    let largest = Float::largest(narrow, false);
    features.into_iter().all(|has| has(wide) || !has(narrow))
        && wide.precision() >= narrow.precision()
        && wide.min_exponent() <= narrow.min_exponent()
        && largest.and_then(|largest| exactly(largest, wide)).is_some()
}

/// The same value in another format, if that has it.
fn exactly(value: Float, format: FloatFormat) -> Option<Float> {
    let (converted, is_lossy) = value.convert(format, Default::default())?;
    (!is_lossy && !value.is_signaling()).then_some(converted)
}

/// A conversion that rounds is left to run time, so the rounding mode plays no part.
fn convert_exactly<'c>(op: &Unary<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate(|a: &Float| exactly(*a, format_of(op.ty)?))
}

pub fn reinterpret<'c>(op: &mut Unary<'_, 'c>) -> Option<Folded<'c>> {
    let from = op.input.ty(op.ir);
    // A `Float` cannot hold the malformed patterns of `f80`.
    let to_float = |bits: &ApInt| {
        Some(Float::from_int_bits(format_of(op.ty)?, bits)).filter(|it| it.to_int_bits() == *bits)
    };
    match (format_of(from), format_of(op.ty)) {
        _ if from == op.ty => Some(op.input.into()),
        // As in MLIR, only scalar poison is passed on.
        _ if is_poison(op.known?) && from.isa::<ShapedType>() => None,
        (None, None) => op.resize(ApInt::trunc),
        (None, Some(_)) => op.evaluate(to_float),
        (Some(_), None) => op.evaluate(|a: &Float| Some(a.to_int_bits())),
        (Some(_), Some(_)) => op.evaluate(|a: &Float| to_float(&a.to_int_bits())),
    }
}

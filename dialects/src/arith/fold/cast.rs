use super::*;

/// Implements `Fold` for casts by functions of a [`Cast`].
macro_rules! cast_folds {
    ($($name:ident => $fold:expr,)*) => {$(
        impl<'c> Fold<'c> for $name<'c> {
            fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
                let (input, ty) = (self.input(ir), self.result(ir).ty(ir));
                Cast { ir, op: *self, input, ty, known: known.input }.fold_by($fold)
            }
        }
    )*};
}

cast_folds! {
    ExtUIOp => |op| op.merged::<ExtUIOp>().or_else(|| op.resize(ApInt::zext)),
    ExtSIOp => |op| op.merged::<ExtSIOp>().or_else(|| op.resize(ApInt::sext)),
    TruncIOp => |op| truncate_again(op).or_else(|| op.resize(ApInt::trunc)),
    IndexCastOp => |op| op.resize(ApInt::sext),
    IndexCastUIOp => |op| op.resize(ApInt::zext),
    ExtFOp => |op| contracted(op).or_else(|| convert_exactly(op)),
    TruncFOp => |op| narrow_widened(op).or_else(|| convert_exactly(op)),
    UIToFPOp => |op| op.evaluate(&|a| Float::from_unsigned(format_of(op.ty)?, a)),
    SIToFPOp => |op| op.evaluate(&|a| Float::from_signed(format_of(op.ty)?, a)),
    FPToUIOp => |op| op.evaluate(&|a: &Float| a.to_unsigned(width_of(op.ty))),
    FPToSIOp => |op| op.evaluate(&|a: &Float| a.to_signed(width_of(op.ty))),
    BitcastOp => reinterpret,
}

/// A cast, as its fold sees it.
struct Cast<'a, 'c> {
    ir: &'a mut Ir<'c>,
    op: Op,
    input: Value,
    /// The result type.
    ty: Type<'c>,
    known: Option<Attribute<'c>>,
}

impl<'c> Cast<'_, 'c> {
    #[inline]
    fn fold_by(mut self, fold: impl FnOnce(&mut Self) -> Option<Folded<'c>>) -> Option<Folded<'c>> {
        fold(&mut self)
    }

    #[inline]
    fn evaluate<A: Number, R: Number>(
        &self,
        function: &dyn Fn(&A) -> Option<R>,
    ) -> Option<Folded<'c>> {
        map(self.ty, self.known?, function).map(Into::into)
    }

    #[inline]
    fn resize(&self, to_width: fn(&ApInt, u32) -> ApInt) -> Option<Folded<'c>> {
        let (known, width) = (self.known?, width_of(self.ty));
        map(self.ty, known, &|a| Some(to_width(a, width))).map(Into::into)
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

fn truncate_again<'c>(op: &mut Cast<'_, 'c>) -> Option<Folded<'c>> {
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
fn contracted<'c>(op: &Cast<'_, 'c>) -> Option<Folded<'c>> {
    let inner = op.input.defined_by::<TruncFOp>(op.ir)?;
    let shared = inner.fastmath(op.ir)? & op.op.cast::<ExtFOp>(op.ir).fastmath(op.ir)?;
    let source = inner.input(op.ir);
    (shared.contains(FastMathFlags::CONTRACT) && source.ty(op.ir) == op.ty).then(|| source.into())
}

fn narrow_widened<'c>(op: &mut Cast<'_, 'c>) -> Option<Folded<'c>> {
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
fn convert_exactly<'c>(op: &Cast<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate(&|a: &Float| exactly(*a, format_of(op.ty)?))
}

fn reinterpret<'c>(op: &mut Cast<'_, 'c>) -> Option<Folded<'c>> {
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
        (None, Some(_)) => op.evaluate(&to_float),
        (Some(_), None) => op.evaluate(&|a: &Float| Some(a.to_int_bits())),
        (Some(_), Some(_)) => op.evaluate(&|a: &Float| to_float(&a.to_int_bits())),
    }
}

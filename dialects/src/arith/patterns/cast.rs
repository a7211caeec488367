use super::*;

/// A value that was widened with zeros has a clear sign bit.
pub fn sign_of_unsigned<'c>(op: ExtSIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let source = input_of::<ExtUIOp>(rewriter, op.input(rewriter))?;
    let ty = op.result(rewriter).ty(rewriter);
    replace(rewriter, op, |builder| ExtUIOp::build(builder, source, ty))
}

/// Widening, and then cutting off only some of the new bits, is widening by less.
pub fn widen_less<'c>(op: TruncIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (source, is_signed) = unwidened(rewriter, op.input(rewriter))?;
    let ty = op.result(rewriter).ty(rewriter);
    (width_of(source.ty(rewriter)) < width_of(ty)).then_some(())?;
    replace(rewriter, op, |builder| widen(builder, source, ty, is_signed))
}

/// A shift need not fill in sign bits that are then cut off.
pub fn unused_sign_fill<'c>(op: TruncIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let shift = op.input(rewriter).defined_by::<ShRSIOp>(rewriter)?;
    let (value, amount) = (shift.lhs(rewriter), shift.rhs(rewriter));
    let ty = op.result(rewriter).ty(rewriter);
    let cut = width_of(value.ty(rewriter)) - width_of(ty);
    (constant_int(rewriter, amount)?.to_u64()? == cut.into()).then_some(())?;
    let shift = ShRUIOp::builder(value, amount).is_exact(shift.is_exact(rewriter));
    // With zeros above it, a negative result would break `nsw`.
    let flags = op.overflow_flags(rewriter);
    let flags = if flags.contains(IntegerOverflowFlags::NUW) { flags } else { Default::default() };
    replace(rewriter, op, |builder| {
        let shifted = shift.build(builder).result(builder);
        TruncIOp::builder(shifted, ty).overflow_flags(flags).build(builder)
    })
}

/// A float that was made from an integer.
pub struct FromInteger {
    pub integer: Value,
    pub is_signed: bool,
    pub format: FloatFormat,
    /// The integer's magnitude is at most two to this power.
    pub magnitude_bits: u32,
}

impl FromInteger {
    pub fn of(ir: &Ir<'_>, float: Value) -> Option<Self> {
        let signed = input_of::<SIToFPOp>(ir, float);
        let integer = signed.or_else(|| input_of::<UIToFPOp>(ir, float))?;
        let format = format_of(float.ty(ir)).filter(|it| it.has_zero() && it.has_sign())?;
        let magnitude_bits = width_of(integer.ty(ir)).checked_sub(signed.is_some().into())?;
        Some(Self { integer, is_signed: signed.is_some(), format, magnitude_bits })
    }

    /// Whether no integer is beyond the range of the format.
    pub fn is_in_range(&self) -> bool {
        i64::from(self.magnitude_bits) <= self.format.max_exponent().into()
    }
}

/// An integer goes straight to the narrow float, unless the way through the wide one rounds twice.
pub fn convert_directly<'c>(op: TruncFOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let source = FromInteger::of(rewriter, op.input(rewriter))?;
    let (ty, precision) = (op.result(rewriter).ty(rewriter), source.format.precision());
    // An integer that the wide format rounds may be too large for the narrow one either way.
    let rounds_once = source.magnitude_bits <= precision
        || i64::from(format_of(ty)?.max_exponent()) < precision.into();
    (rounds_once && source.is_in_range() && op.rounding_mode(rewriter).is_none()).then_some(())?;
    replace(rewriter, op, |builder| match source.is_signed {
        true => Op::from(SIToFPOp::build(builder, source.integer, ty)),
        false => UIToFPOp::build(builder, source.integer, ty).into(),
    })
}

/// Casting to or from `index` and back changes nothing, if the type between is wide enough.
pub fn index_round_trip(op: impl Into<Op>, rewriter: &mut Rewriter<'_, '_>) -> Option<()> {
    let op = op.into();
    let between = op.operand(rewriter, 0);
    let inner = between.defining_op(rewriter)?;
    (inner.name(rewriter) == op.name(rewriter)).then_some(())?;
    let (source, ty) = (inner.operand(rewriter, 0), op.result(rewriter, 0).ty(rewriter));
    let is_kept = source.ty(rewriter) == ty && width_of(between.ty(rewriter)) >= width_of(ty);
    (is_kept && source != op.result(rewriter, 0)).then(|| rewriter.replace_op(op, &[source]))
}

/// The cast to `index` does the widening itself.
pub fn index_of_signed<'c>(op: IndexCastOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let source = input_of::<ExtSIOp>(rewriter, op.input(rewriter))?;
    let ty = op.result(rewriter).ty(rewriter);
    replace(rewriter, op, |builder| IndexCastOp::build(builder, source, ty))
}

/// The cast to `index` does the widening itself.
pub fn index_of_unsigned<'c>(op: IndexCastUIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let source = input_of::<ExtUIOp>(rewriter, op.input(rewriter))?;
    let ty = op.result(rewriter).ty(rewriter);
    replace(rewriter, op, |builder| IndexCastUIOp::build(builder, source, ty))
}

/// Two bitcasts are one.
pub fn merge_bitcasts<'c>(op: BitcastOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let inner = producer::<BitcastOp>(rewriter, op.input(rewriter))?;
    let (source, ty) = (inner.input(rewriter), op.result(rewriter).ty(rewriter));
    // Memrefs of two static shapes may meet in a dynamic one.
    have_compatible_shapes([source.ty(rewriter), ty].into_iter()).then_some(())?;
    replace(rewriter, op, |builder| BitcastOp::build(builder, source, ty))
}

use super::*;

type Flags = IntegerOverflowFlags;

/// A sum or difference of a variable and a scalar constant.
struct Offset {
    variable: Value,
    constant: ApInt,
    form: Form,
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `x + c`
    Plus,
    /// `x - c`
    Minus,
    /// `c - x`
    From,
}

impl Offset {
    #[inline]
    fn of(ir: &Ir<'_>, op: Op) -> Option<Self> {
        let sum = op.dyn_cast::<AddIOp>(ir);
        let difference = op.dyn_cast::<SubIOp>(ir);
        if sum.is_none() && difference.is_none() {
            return None;
        }
        let (lhs, rhs) = (op.operand(ir, 0), op.operand(ir, 1));
        let (variable, constant, form) = match (scalar_int(ir, rhs), sum) {
            (Some(constant), Some(_)) => (lhs, constant, Form::Plus),
            (Some(constant), None) => (lhs, constant, Form::Minus),
            (None, Some(_)) => return None,
            (None, None) => (rhs, scalar_int(ir, lhs)?, Form::From),
        };
        let flags = sum.map(|op| op.overflow_flags(ir));
        let flags = flags.or_else(|| Some(difference?.overflow_flags(ir)))?;
        Some(Self { variable, constant, form, flags })
    }

    /// The one offset that does `self`, and then `outer`.
    fn then(self, outer: &Self) -> Self {
        use Form::*;
        let (first, second) = (&self.constant, &outer.constant);
        let (form, is_sum, a, b) = match (self.form, outer.form) {
            (Plus, Plus) => (Plus, true, first, second),
            (Minus, Minus) => (Minus, true, first, second),
            (From, Plus) | (Minus, From) => (From, true, first, second),
            (Plus, Minus) => (Plus, false, first, second),
            (From, Minus) => (From, false, first, second),
            (Minus, Plus) | (From, From) => (Plus, false, second, first),
            (Plus, From) => (From, false, second, first),
        };
        let ((constant, signed_wrap), unsigned_wrap) = match is_sum {
            true => (a.overflowing_sadd(b), a.overflowing_uadd(b).1),
            false => (a.overflowing_ssub(b), a.overflowing_usub(b).1),
        };
        // A flag holds if the constant is exact. An unsigned one may also be so far out that the
        // old ops gave poison for every value of the variable.
        let was_all_poison = is_sum != (form == From);
        let mut flags = self.flags & outer.flags;
        if signed_wrap {
            flags = flags - Flags::NSW;
        }
        if unsigned_wrap && !was_all_poison {
            flags = flags - Flags::NUW;
        }
        Self { variable: self.variable, constant, form, flags }
    }

    fn build(&self, builder: &mut Builder<'_, '_>) -> Op {
        let (x, flags) = (self.variable, self.flags);
        let c = make_int(builder, x.ty(builder), &self.constant);
        match self.form {
            Form::Plus => AddIOp::builder(x, c).overflow_flags(flags).build(builder).into(),
            Form::Minus => SubIOp::builder(x, c).overflow_flags(flags).build(builder).into(),
            Form::From => SubIOp::builder(c, x).overflow_flags(flags).build(builder).into(),
        }
    }
}

/// `(x + 1) + 2` is `x + 3`, and likewise with subtractions.
pub fn merge_offsets(op: impl Into<Op>, rewriter: &mut Rewriter<'_, '_>) -> Option<()> {
    let op = op.into();
    let outer = Offset::of(rewriter, op)?;
    let inner = outer.variable.defining_op(rewriter)?;
    let merged = Offset::of(rewriter, inner)?.then(&outer);
    follows_operands(rewriter, inner).then_some(())?;
    replace(rewriter, op, |builder| merged.build(builder))
}

/// `x + y * -1` is `x - y`.
pub fn add_of_negation<'c>(op: AddIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (lhs, rhs) = (op.lhs(rewriter), op.rhs(rewriter));
    let (x, y) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(x, product)| {
        let (y, factor) = operands_of::<MulIOp>(rewriter, product)?;
        constant_int(rewriter, factor)?.is_all_ones().then_some((x, y))
    })?;
    replace(rewriter, op, |builder| SubIOp::build(builder, x, y))
}

/// `(a - b) - a` is `0 - b`.
pub fn subtract_minuend<'c>(op: SubIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let inner = producer::<SubIOp>(rewriter, op.lhs(rewriter))?;
    (inner.lhs(rewriter) == op.rhs(rewriter)).then_some(())?;
    let b = inner.rhs(rewriter);
    let zero = fold::int_of(b.ty(rewriter), 0)?;
    let flags = inner.overflow_flags(rewriter) & op.overflow_flags(rewriter);
    replace(rewriter, op, |builder| {
        let zero = ConstantOp::build(builder, zero.cast()).result(builder);
        SubIOp::builder(zero, b).overflow_flags(flags).build(builder)
    })
}

/// `(x * 2) * 3` is `x * 6`.
pub fn merge_factors<'c>(op: MulIOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let inner = producer::<MulIOp>(rewriter, op.lhs(rewriter))?;
    let first = scalar_int(rewriter, inner.rhs(rewriter))?;
    let (factor, wraps) = first.overflowing_smul(&scalar_int(rewriter, op.rhs(rewriter))?);
    let mut flags = inner.overflow_flags(rewriter) & op.overflow_flags(rewriter);
    // A factor that wraps left only x = 0 free of poison, except that -1 * 2^(n-1) fits.
    if wraps && factor.is_signed_min() {
        flags = flags - Flags::NSW;
    }
    let x = inner.lhs(rewriter);
    replace(rewriter, op, |builder| {
        let factor = make_int(builder, x.ty(builder), &factor);
        MulIOp::builder(x, factor).overflow_flags(flags).build(builder)
    })
}

/// Replaces an extended op whose second result is unused by the plain op that `build` makes.
fn drop_second_result<'c>(
    op: Op,
    rewriter: &mut Rewriter<'_, 'c>,
    build: fn(&mut Builder<'_, 'c>, Value, Value) -> Value,
) -> Option<()> {
    (!op.result(rewriter, 1).has_uses(rewriter)).then_some(())?;
    let (lhs, rhs) = (op.operand(rewriter, 0), op.operand(rewriter, 1));
    let (old, new) = (op.result(rewriter, 0), build(rewriter, lhs, rhs));
    rewriter.replace_uses(old, new);
    rewriter.erase(op);
    Some(())
}

/// An extended sum whose carry is unused is a plain one.
pub fn unused_carry<'c>(op: AddUIExtendedOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    drop_second_result(*op, rewriter, |b, lhs, rhs| AddIOp::build(b, lhs, rhs).result(b))
}

/// An extended product whose high half is unused is a plain one.
pub fn unused_high_half(op: impl Into<Op>, rewriter: &mut Rewriter<'_, '_>) -> Option<()> {
    drop_second_result(op.into(), rewriter, |b, lhs, rhs| MulIOp::build(b, lhs, rhs).result(b))
}

/// The high half of `x * 1` is the sign of `x`.
pub fn signed_product_by_one<'c>(
    op: MulSIExtendedOp<'c>,
    rewriter: &mut Rewriter<'_, 'c>,
) -> Option<()> {
    // In one bit, the set bit means -1.
    (constant_i64(rewriter, op.rhs(rewriter))? == 1).then_some(())?;
    let x = op.lhs(rewriter);
    let ty = Some(x.ty(rewriter)).filter(|&ty| FixedWidthLike::matches(ty))?;
    let zero = ConstantOp::int(rewriter, ty, 0).result(rewriter);
    let is_negative = CmpIOp::build(rewriter, CmpIPredicate::Slt, x, zero).result(rewriter);
    let sign = ExtSIOp::build(rewriter, is_negative, ty).result(rewriter);
    rewriter.replace_op(op, &[x, sign]);
    Some(())
}

/// A bitwise op of two widened values works on the narrow ones, and widens its result.
pub fn narrow_bitwise(op: impl Into<Op>, rewriter: &mut Rewriter<'_, '_>) -> Option<()> {
    let op = op.into();
    let Widened { lhs, rhs, is_signed } = Widened::operands_of(rewriter, op)?;
    let mut narrow = OpState::new(op.name(rewriter));
    narrow.operands.extend([lhs, rhs]);
    narrow.types.push(lhs.ty(rewriter));
    let (narrow, ty) =
        (rewriter.insert(&narrow).result(rewriter, 0), op.result(rewriter, 0).ty(rewriter));
    replace(rewriter, op, |builder| widen(builder, narrow, ty, is_signed))
}

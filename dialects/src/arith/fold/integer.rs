use super::*;

type Function = fn(&ApInt, &ApInt) -> Option<ApInt>;

/// If `value` is a `T` of `operand` and something else, in either order, the latter.
#[inline]
fn other_operand<'c, T: OpCast<'c> + Into<Op>>(
    ir: &Ir<'c>,
    value: Value,
    operand: Value,
) -> Option<Value> {
    let (lhs, rhs) = operands_of::<T>(ir, value)?;
    if rhs == operand { Some(lhs) } else { (lhs == operand).then_some(rhs) }
}

fn zero<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    int_of(op.result_type(0), 0).map(Into::into)
}

/// `x - x` and `x ^ x`.
#[inline]
fn cancelled<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    if op.lhs == op.rhs { zero(op) } else { None }
}

pub fn add<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    // (a - b) + b
    let restored = |(difference, added)| {
        let (minuend, subtrahend) = operands_of::<SubIOp>(op.ir, difference)?;
        (subtrahend == added).then(|| minuend.into())
    };
    op.identity(ApInt::is_zero)
        .or_else(|| op.either_order().into_iter().find_map(restored))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a + b)))
}

pub fn subtract<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    cancelled(op)
        .or_else(|| op.identity(ApInt::is_zero))
        .or_else(|| other_operand::<AddIOp>(op.ir, op.lhs, op.rhs).map(Into::into))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a - b)))
}

pub fn multiply<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.absorbed(ApInt::is_zero)
        .or_else(|| op.identity(ApInt::is_one))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a * b)))
}

pub fn divide<'c>(quotient: Function) -> impl Fn(&Binary<'_, 'c>) -> Option<Folded<'c>> {
    move |op| op.identity(ApInt::is_one).or_else(|| op.evaluate(quotient))
}

pub fn divide_unsigned<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    other_factor(op, IntegerOverflowFlags::NUW).or_else(|| divide(ApInt::udiv)(op))
}

pub fn divide_signed<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    other_factor(op, IntegerOverflowFlags::NSW).or_else(|| divide(ApInt::sdiv)(op))
}

/// `(a * b) / b`, where the product does not wrap.
fn other_factor<'c>(op: &Binary<'_, 'c>, no_wrap: IntegerOverflowFlags) -> Option<Folded<'c>> {
    let product = op.lhs.defined_by::<MulIOp>(op.ir)?;
    let factor = other_operand::<MulIOp>(op.ir, op.lhs, op.rhs)?;
    product.overflow_flags(op.ir).contains(no_wrap).then(|| factor.into())
}

/// MLIR leaves the smallest value alone here, and our output is to be the same.
pub fn signed_ceiling(a: &ApInt, b: &ApInt) -> Option<ApInt> {
    a.sdiv_ceil(b).filter(|_| a.is_zero() || !a.is_signed_min() && !b.is_signed_min())
}

pub fn remainder<'c>(function: Function) -> impl Fn(&Binary<'_, 'c>) -> Option<Folded<'c>> {
    move |op| if op.rhs_is(ApInt::is_one) { zero(op) } else { op.evaluate(function) }
}

/// As in MLIR, a shift of or by poison stays.
pub fn shift<'c>(function: Function) -> impl Fn(&Binary<'_, 'c>) -> Option<Folded<'c>> {
    move |op| op.identity(ApInt::is_zero).or_else(|| op.evaluate_numbers(function))
}

/// If one operand is the other xor all ones, that constant.
fn complement_mask(op: &Binary<'_, '_>) -> Option<Value> {
    op.either_order().into_iter().find_map(|(plain, complement)| {
        let (inner, mask) = operands_of::<XOrIOp>(op.ir, complement)?;
        (inner == plain && constant_int(op.ir, mask)?.is_all_ones()).then_some(mask)
    })
}

pub fn and<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    // (a & b) & a
    let masked_again =
        |(inner, outer)| other_operand::<AndIOp>(op.ir, inner, outer).map(|_| inner.into());
    op.absorbed(ApInt::is_zero)
        .or_else(|| op.identity(ApInt::is_all_ones))
        .or_else(|| complement_mask(op).and_then(|_| zero(op)))
        .or_else(|| op.either_order().into_iter().find_map(masked_again))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a & b)))
}

pub fn or<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.identity(ApInt::is_zero)
        .or_else(|| op.absorbed(ApInt::is_all_ones))
        .or_else(|| complement_mask(op).map(Into::into))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a | b)))
}

pub fn xor<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    // (a ^ b) ^ b
    let undone = |(inner, outer)| other_operand::<XOrIOp>(op.ir, inner, outer).map(Into::into);
    op.identity(ApInt::is_zero)
        .or_else(|| cancelled(op))
        .or_else(|| op.either_order().into_iter().find_map(undone))
        .or_else(|| op.evaluate::<ApInt>(|a, b| Some(a ^ b)))
}

pub fn signed_max<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, ApInt::is_signed_max, ApInt::is_signed_min, |a, b| Some(a.smax(b)))
}

pub fn unsigned_max<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, ApInt::is_all_ones, ApInt::is_zero, |a, b| Some(a.umax(b)))
}

pub fn signed_min<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, ApInt::is_signed_min, ApInt::is_signed_max, |a, b| Some(a.smin(b)))
}

pub fn unsigned_min<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    pick(op, ApInt::is_zero, ApInt::is_all_ones, |a, b| Some(a.umin(b)))
}

/// A minimum or maximum, given the values that always and never win.
fn pick<'c>(
    op: &Binary<'_, 'c>,
    wins: fn(&ApInt) -> bool,
    loses: fn(&ApInt) -> bool,
    function: Function,
) -> Option<Folded<'c>> {
    op.repeated()
        .or_else(|| op.absorbed(wins))
        .or_else(|| op.identity(loses))
        .or_else(|| op.evaluate(function))
}

pub fn add_extended<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    let carry: Function = |a, b| Some(ApInt::from_bool(a.overflowing_uadd(b).1));
    lhs_and_zero(op, ApInt::is_zero).or_else(|| evaluate_both(op, |a, b| Some(a + b), carry))
}

pub fn signed_extended_product<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    multiply_extended(op, |a, b| Some(a.smul_high(b)))
}

pub fn unsigned_extended_product<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    lhs_and_zero(op, ApInt::is_one).or_else(|| multiply_extended(op, |a, b| Some(a.umul_high(b))))
}

/// The two results of an extended op whose right operand changes nothing.
fn lhs_and_zero<'c>(op: &Binary<'_, 'c>, is_neutral: fn(&ApInt) -> bool) -> Option<Folded<'c>> {
    let zero = op.rhs_is(is_neutral).then(|| int_of(op.result_type(1), 0))??;
    Some(Folded::from_iter([FoldResult::from(op.lhs), zero.into()]))
}

fn evaluate_both<'c>(op: &Binary<'_, 'c>, first: Function, second: Function) -> Option<Folded<'c>> {
    Some(Folded::from_iter([op.evaluate_result(0, first)?, op.evaluate_result(1, second)?]))
}

fn multiply_extended<'c>(op: &Binary<'_, 'c>, high: Function) -> Option<Folded<'c>> {
    if op.rhs_is(ApInt::is_zero) {
        return Some(Folded::from_iter([op.rhs, op.rhs]));
    }
    evaluate_both(op, |a, b| Some(a * b), high)
}

//! Folds and rules that are right whether `index` has 32 or 64 bits.

use super::*;
use crate::arith::fold::{Binary, Folder, binary, unary};
use crate::arith::{constant_int, width_of};
use std::cmp::Ordering;

const NARROW: u32 = 32;
const WIDE: u32 = 64;

/// The 64-bit result, if its low half is what a 32-bit target computes.
fn on_any_target(
    a: &ApInt,
    b: &ApInt,
    function: impl Fn(&ApInt, &ApInt) -> Option<ApInt>,
) -> Option<ApInt> {
    let (wide, narrow) = (function(a, b)?, function(&a.trunc(NARROW), &b.trunc(NARROW))?);
    (wide.trunc(NARROW) == narrow).then_some(wide)
}

/// The verdict, if it is the same for both widths.
fn agreed<T: PartialEq>(at_width: impl Fn(u32) -> Option<T>) -> Option<T> {
    at_width(WIDE).filter(|wide| at_width(NARROW).as_ref() == Some(wide))
}

/// Folds an op of two constants, where `function` has a result.
pub fn partial<'c>(function: impl Fn(&ApInt, &ApInt) -> Option<ApInt>) -> impl Folder<'c> {
    binary(move |op| op.evaluate_numbers(|a, b| on_any_target(a, b, &function)))
}

/// Folds an op of two constants.
pub fn total<'c>(function: fn(&ApInt, &ApInt) -> ApInt) -> impl Folder<'c> {
    partial(move |a, b| Some(function(a, b)))
}

/// A division of the smallest value by -1 is undefined, so wrapping will do. That lets the
/// smallest 32-bit value be negated.
pub fn signed_quotient<'c>(divide: fn(&ApInt, &ApInt) -> Option<ApInt>) -> impl Folder<'c> {
    partial(move |a, b| if b.is_all_ones() { Some(-a) } else { divide(a, b) })
}

pub fn add<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate_numbers::<ApInt>(|a, b| Some(a + b)).or_else(|| op.identity(ApInt::is_zero))
}

pub fn subtract<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate_numbers::<ApInt>(|a, b| Some(a - b)).or_else(|| op.identity(ApInt::is_zero))
}

pub fn multiply<'c>(op: &Binary<'_, 'c>) -> Option<Folded<'c>> {
    op.evaluate_numbers::<ApInt>(|a, b| Some(a * b))
        .or_else(|| op.identity(ApInt::is_one))
        .or_else(|| op.absorbed(ApInt::is_zero))
}

/// A cast to `index` is right in its low half too. One from it must not depend on the high half.
pub fn cast<'c>(resize: fn(&ApInt, u32) -> ApInt) -> impl Folder<'c> {
    unary(move |op| match op.ty.is_index() {
        true => op.resize(resize),
        false => op.evaluate(|a: &ApInt| agreed(|w| Some(resize(&a.trunc(w), width_of(op.ty))))),
    })
}

impl<'c> Fold<'c> for CmpOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
        let (predicate, lhs) = (CmpIPredicate::from(self.pred(ir)), self.lhs(ir));
        let holds = if lhs == self.rhs(ir) {
            predicate.accepts(Ordering::Equal)
        } else {
            let rhs = known.rhs::<IntegerAttr>()?.value();
            agreed(|width| Bounds::of(ir, lhs, width)?.verdict(predicate, &rhs.trunc(width)))?
        };
        Some(BoolAttr::get(ir.context(), holds).into())
    }
}

/// The least and the greatest that a value can be, in a signed or an unsigned order.
struct Bounds {
    ends: [ApInt; 2],
    is_signed: bool,
}

impl Bounds {
    /// The bounds of a constant, or of a minimum or maximum with one.
    fn of(ir: &Ir<'_>, value: Value, width: u32) -> Option<Self> {
        let constant = |value| Some(constant_int(ir, value)?.trunc(width));
        if let Some(only) = constant(value) {
            return Some(Self { ends: [only.clone(), only], is_signed: true });
        }
        let op = value.defining_op(ir)?;
        let limit = constant(op.operands(ir).get(1)?)?;
        let (ends, is_signed) = match () {
            () if op.isa::<MaxSOp>(ir) => ([limit, ApInt::signed_max(width)], true),
            () if op.isa::<MinSOp>(ir) => ([ApInt::signed_min(width), limit], true),
            () if op.isa::<MaxUOp>(ir) => ([limit, ApInt::all_ones(width)], false),
            () if op.isa::<MinUOp>(ir) => ([ApInt::zero(width), limit], false),
            () => return None,
        };
        Some(Self { ends, is_signed })
    }

    /// Whether the comparison holds, if that is the same for every value in the bounds.
    fn verdict(&self, predicate: CmpIPredicate, rhs: &ApInt) -> Option<bool> {
        let is_equality = matches!(predicate, CmpIPredicate::Eq | CmpIPredicate::Ne);
        let is_signed = if is_equality { self.is_signed } else { predicate.is_signed() };
        // The two orders agree among values of one sign. Otherwise, the bounds say nothing.
        let has_one_sign = self.ends[0].is_negative() == self.ends[1].is_negative();
        let [least, greatest] = &match rhs.width() {
            _ if is_signed == self.is_signed || has_one_sign => self.ends.clone(),
            width if is_signed => [ApInt::signed_min(width), ApInt::signed_max(width)],
            width => [ApInt::zero(width), ApInt::all_ones(width)],
        };
        let order =
            |end: &ApInt| if is_signed { end.signed_cmp(rhs) } else { end.unsigned_cmp(rhs) };
        let (first, last) = (order(least), order(greatest));
        let middle = Ordering::Equal.clamp(first, last);
        let holds = predicate.accepts(first);
        [middle, last].iter().all(|&order| predicate.accepts(order) == holds).then_some(holds)
    }
}

fn pick(a: &ApInt, b: &ApInt, winner: fn(&ApInt, &ApInt) -> ApInt) -> Option<ApInt> {
    on_any_target(a, b, |a, b| Some(winner(a, b)))
}

rules! {
    pub merge_add: AddOp(AddOp(x, const a), const b) => AddOp(x, const a + b);
    pub merge_mul: MulOp(MulOp(x, const a), const b) => MulOp(x, const a * b);
    pub merge_and: AndOp(AndOp(x, const a), const b) => AndOp(x, const a & b);
    pub merge_or: OrOp(OrOp(x, const a), const b) => OrOp(x, const a | b);
    pub merge_xor: XOrOp(XOrOp(x, const a), const b) => XOrOp(x, const a ^ b);
    pub merge_maxs:
        MaxSOp(MaxSOp(x, const a), const b) => MaxSOp(x, const pick(a, b, ApInt::smax)?);
    pub merge_maxu:
        MaxUOp(MaxUOp(x, const a), const b) => MaxUOp(x, const pick(a, b, ApInt::umax)?);
    pub merge_mins:
        MinSOp(MinSOp(x, const a), const b) => MinSOp(x, const pick(a, b, ApInt::smin)?);
    pub merge_minu:
        MinUOp(MinUOp(x, const a), const b) => MinUOp(x, const pick(a, b, ApInt::umin)?);

    /// A difference of two values may wrap, so its order says nothing of theirs.
    pub compare_directly: {
        CmpOp(SubOp(x, y), const 0) { pred: pred @ (CmpPredicate::Eq | CmpPredicate::Ne) }
            => CmpOp(x, y) { pred };
        CmpOp(const 0, SubOp(x, y)) { pred: pred @ (CmpPredicate::Eq | CmpPredicate::Ne) }
            => CmpOp(y, x) { pred };
        CmpOp(SubOp(x, x), const 0) { pred } => CmpOp(x, x) { pred };
        CmpOp(const 0, SubOp(x, x)) { pred } => CmpOp(x, x) { pred };
    }
}

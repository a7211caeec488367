//! The ops of `arith` and `index`, but for constants and the casts between floats.

use super::elementwise::*;
use super::emit::*;
use super::memref::reinterpret_elements;
use super::types::{lowered, lowered_parts};
use crate::llvm::{self, FCmpPredicate, ICmpPredicate, intr};
use crate::{arith, index};
use dialekt::op::OpKind;
use dialekt::prelude::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    c.illegal_dialect::<arith::Arith>().illegal_dialect::<index::Index>();
    direct_lowerings! { c:
        arith::AddIOp | index::AddOp => llvm::AddOp,
        arith::SubIOp | index::SubOp => llvm::SubOp,
        arith::MulIOp | index::MulOp => llvm::MulOp,
        arith::DivSIOp | index::DivSOp => llvm::SDivOp,
        arith::DivUIOp | index::DivUOp => llvm::UDivOp,
        arith::RemUIOp | index::RemUOp => llvm::URemOp,
        arith::AndIOp | index::AndOp => llvm::AndOp,
        arith::OrIOp | index::OrOp => llvm::OrOp,
        arith::XOrIOp | index::XOrOp => llvm::XorOp,
        arith::ShLIOp | index::ShlOp => llvm::ShlOp,
        arith::ShRSIOp | index::ShrSOp => llvm::AShrOp,
        arith::ShRUIOp | index::ShrUOp => llvm::LShrOp,
        arith::MaxSIOp | index::MaxSOp => intr::SMaxOp,
        arith::MaxUIOp | index::MaxUOp => intr::UMaxOp,
        arith::MinSIOp | index::MinSOp => intr::SMinOp,
        arith::MinUIOp | index::MinUOp => intr::UMinOp,
        arith::NegFOp => llvm::FNegOp,
        arith::AddFOp => llvm::FAddOp,
        arith::SubFOp => llvm::FSubOp,
        arith::MulFOp => llvm::FMulOp,
        arith::DivFOp => llvm::FDivOp,
        arith::RemFOp => llvm::FRemOp,
        arith::MaximumFOp => intr::MaximumOp,
        arith::MinimumFOp => intr::MinimumOp,
        arith::MaxNumFOp => intr::MaxNumOp,
        arith::MinNumFOp => intr::MinNumOp,
        arith::ExtSIOp => llvm::SExtOp,
        arith::ExtUIOp => llvm::ZExtOp,
        arith::TruncIOp => llvm::TruncOp,
        arith::SIToFPOp => llvm::SIToFPOp,
        arith::UIToFPOp => llvm::UIToFPOp,
        arith::FPToSIOp => llvm::FPToSIOp,
        arith::FPToUIOp => llvm::FPToUIOp,
    }
    for_both::<arith::RemSIOp, index::RemSOp>(c, signed_remainder);
    for_both::<arith::CeilDivUIOp, index::CeilDivUOp>(c, unsigned_ceiling);
    for_both::<arith::CeilDivSIOp, index::CeilDivSOp>(c, rounded_quotient::<true>);
    for_both::<arith::FloorDivSIOp, index::FloorDivSOp>(c, rounded_quotient::<false>);
    for_both::<arith::CmpIOp, index::CmpOp>(c, compare_integers);
    on_numbers::<arith::CmpFOp>(c, compare_floats);
    on_numbers::<arith::AddUIExtendedOp>(c, add_extended);
    on_numbers::<arith::MulSIExtendedOp>(c, multiply_extended::<true>);
    on_numbers::<arith::MulUIExtendedOp>(c, multiply_extended::<false>);
    on_numbers::<index::CastSOp>(c, resize::<true>);
    on_numbers::<index::CastUOp>(c, resize::<false>);
    on_numbers::<index::SizeOfOp>(c, |b, it| Ok(b.int(it.ty, width_of(it.ty))));
    cast::<arith::IndexCastOp>(c, resize::<true>);
    cast::<arith::IndexCastUIOp>(c, resize::<false>);
    cast::<arith::BitcastOp>(c, |b, it| Ok(b.cast_to::<llvm::BitcastOp>(it.operands[0], it.ty)));
    add(c, select);
}

fn for_both<A: OpKind, B: OpKind>(c: &mut Conversion<'_>, lower: Lower) {
    on_numbers::<A>(c, lower);
    on_numbers::<B>(c, lower);
}

/// Adds the lowering of a cast that also takes memrefs.
fn cast<T: OpKind>(c: &mut Conversion<'_>, lower: Lower) {
    add(c, move |op: T, rw| match op.operand(rw, 0).ty(rw).isa::<BaseMemRefType>() {
        true => reinterpret_elements(*op, rw),
        false => lower_results(*op, rw, lower, false),
    });
}

fn resize<'c, const IS_SIGNED: bool>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    Ok(b.resize(it.operands[0], it.ty, IS_SIGNED))
}

/// The least integer leaves no remainder when divided by -1, but `srem` of those is undefined.
fn signed_remainder<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let (mut dividend, divisor) = it.pair();
    let known = divisor.defined_by::<llvm::ConstantOp>(b).and_then(|constant| constant.as_int(b));
    if known.is_none_or(|divisor| divisor.is_all_ones()) {
        let is_minus_one = b.icmp(ICmpPredicate::Eq, divisor, -1);
        dividend = b.select(is_minus_one, 0, dividend);
    }
    direct::<llvm::SRemOp>(b, Lanes { operands: &[dividend, divisor], ..it })
}

fn unsigned_ceiling<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let (dividend, divisor) = it.pair();
    let (quotient, remainder) = (b.udiv(dividend, divisor), b.urem(dividend, divisor));
    let is_inexact = b.icmp(ICmpPredicate::Ne, remainder, 0);
    let step = b.resize(is_inexact, it.ty, false);
    Ok(b.add(quotient, step))
}

/// `sdiv` rounds toward zero. That is the wrong way for a ceiling if the exact quotient is positive,
/// and for a floor if it is negative.
fn rounded_quotient<'c, const IS_CEILING: bool>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
) -> Result<Value> {
    let (dividend, divisor) = it.pair();
    let (quotient, remainder) = (b.sdiv(dividend, divisor), b.srem(dividend, divisor));
    let (zero, sign) = (b.int(it.ty, 0), b.xor(dividend, divisor));
    let is_inexact = b.icmp(ICmpPredicate::Ne, remainder, zero);
    let wrong_way = if IS_CEILING { ICmpPredicate::Sge } else { ICmpPredicate::Slt };
    let is_wrong_way = b.icmp(wrong_way, sign, zero);
    let moves = b.and(is_inexact, is_wrong_way);
    let step = b.resize(moves, it.ty, !IS_CEILING);
    Ok(b.add(quotient, step))
}

fn compare_integers<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    use ICmpPredicate::*;
    let predicate = match it.op.dyn_cast::<index::CmpOp>(b) {
        Some(op) => op.pred(b).into(),
        None => it.op.cast::<arith::CmpIOp>(b).predicate(b),
    };
    let predicate = [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge][predicate as usize];
    let holds = b.icmp(predicate, it.operands[0], it.operands[1]);
    Ok(it.keep_flags(b, holds))
}

fn compare_floats<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    use FCmpPredicate::*;
    let all = [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Ueq, Ugt, Uge, Ult, Ule, Une, Uno, True];
    let predicate = all[it.op.cast::<arith::CmpFOp>(b).predicate(b) as usize];
    let holds = b.fcmp(predicate, it.operands[0], it.operands[1]);
    Ok(it.keep_flags(b, holds))
}

fn add_extended<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let (lhs, rhs) = it.pair();
    if it.result == 0 {
        return Ok(b.add(lhs, rhs));
    }
    let room = b.xor(lhs, -1);
    Ok(b.icmp(ICmpPredicate::Ugt, rhs, room))
}

fn multiply_extended<'c, const IS_SIGNED: bool>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
) -> Result<Value> {
    let ((lhs, rhs), width) = (it.pair(), width_of(it.ty));
    if it.result == 0 {
        return Ok(b.mul(lhs, rhs));
    }
    // Few code generators have integers of more than 128 bits.
    let wide_width = if width <= 64 { 2 * width } else { width.next_multiple_of(2) };
    let wide = with_element(it.ty, IntegerType::get_checked(b.context(), wide_width)?);
    let (lhs, rhs) = (b.resize(lhs, wide, IS_SIGNED), b.resize(rhs, wide, IS_SIGNED));
    if wide_width == width {
        return Ok(high_product(b, lhs, rhs, IS_SIGNED));
    }
    let product = b.mul(lhs, rhs);
    let mut high = b.lshr(product, width);
    if width > 64 {
        let top = high_product(b, lhs, rhs, IS_SIGNED);
        let top = b.shl(top, 1);
        high = b.or(top, high);
    }
    Ok(b.resize(high, it.ty, false))
}

/// The high half of the product of integers of an even width, by long multiplication of their halves.
fn high_product(b: &mut Builder<'_, '_>, lhs: Value, rhs: Value, is_signed: bool) -> Value {
    let ty = lhs.ty(b);
    let (half, ones) = (b.int(ty, width_of(ty) / 2), b.int(ty, -1));
    let mask = b.lshr(ones, half);
    let [(a, c), (x, z)] = [lhs, rhs].map(|factor| (b.lshr(factor, half), b.and(factor, mask)));
    let [ax, az, cx, cz] = [(a, x), (a, z), (c, x), (c, z)].map(|(lhs, rhs)| b.mul(lhs, rhs));
    let carry = b.lshr(cz, half);
    let first = b.add(az, carry);
    let low_of_first = b.and(first, mask);
    let second = b.add(cx, low_of_first);
    let mut high = ax;
    for column in [first, second] {
        let carry = b.lshr(column, half);
        high = b.add(high, carry);
    }
    // Read as unsigned, a negative factor is too large by one unit of the high half.
    for (factor, other) in [(lhs, rhs), (rhs, lhs)].into_iter().filter(|_| is_signed) {
        let (is_negative, less) = (b.icmp(ICmpPredicate::Slt, factor, 0), b.sub(high, other));
        high = b.select(is_negative, less, high);
    }
    high
}

fn select<'c>(op: arith::SelectOp<'c>, rw: &mut Lowerer<'_, 'c>) -> Result {
    let (condition, values) = (op.condition(rw), [op.true_value(rw), op.false_value(rw)]);
    if !I1::matches(condition.ty(rw)) || values[0].ty(rw).is_int_or_index_or_float() {
        return lower_results(*op, rw, direct::<llvm::SelectOp>, false);
    }
    let (condition, parts) = (lowered(rw, condition)?, lowered_parts(rw, &values)?);
    let (chosen, other) = parts.split_at(parts.len() / 2);
    let parts =
        chosen.iter().zip(other).map(|(&chosen, &other)| rw.select(condition, chosen, other));
    let parts: Vec<_> = parts.collect();
    rw.replace_op(op, &parts);
    Ok(())
}

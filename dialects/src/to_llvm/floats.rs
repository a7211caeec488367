//! Casts between floats, for all formats and rounding modes.
//!
//! LLVM has only the formats of 16 bits or more, and rounds only as the processor is set to. The
//! other casts are spelt out with integers, and give what folding them would.

use super::elementwise::*;
use super::emit::*;
use crate::arith;
use crate::llvm::ICmpPredicate::{Eq, Ne, Slt, Uge, Ugt};
use crate::llvm::{self, LlvmFloat, intr};
use FloatFormat::{F8E8M0FNU, F64, F80, F128};
use dialekt::number::RoundingMode::{self, *};
use dialekt::prelude::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    on_bits::<arith::ExtFOp>(c, cast);
    on_bits::<arith::TruncFOp>(c, cast);
    on_bits::<arith::ScalingExtFOp>(c, scaling_cast::<llvm::FMulOp>);
    on_bits::<arith::ScalingTruncFOp>(c, scaling_cast::<llvm::FDivOp>);
}

pub(super) fn format_of(ty: Type<'_>) -> FloatFormat {
    ty.element_type_or_self().cast::<FloatType>().format()
}

/// The format of a float, or of the lanes of a vector, if LLVM lacks it.
pub(super) fn small_format(ty: Type<'_>) -> Option<FloatFormat> {
    let float = ty.element_type_or_self().dyn_cast::<FloatType>()?;
    (!LlvmFloat::matches(float.into())).then(|| float.format())
}

fn rounding_of<'c>(ir: &Ir<'c>, it: Lanes<'_, 'c>) -> RoundingMode {
    it.get::<arith::RoundingMode>(ir, "roundingmode").map_or(NearestTiesToEven, Into::into)
}

fn cast<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let [from, to] = [it.op.operand(b, 0), it.op.result(b, 0)].map(|value| format_of(value.ty(b)));
    let mode = rounding_of(b, it);
    Ok(convert(b, it.operands[0], from, to, mode))
}

/// Applies the power of two in a format that is wide enough for that to be exact, and rounds once.
fn scaling_cast<'c, Apply: dialekt::op::OpKind>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
) -> Result<Value> {
    let originals = [it.op.operand(b, 0), it.op.operand(b, 1), it.op.result(b, 0)];
    let [from, scale_format, to] = originals.map(|value| format_of(value.ty(b)));
    let wide = if from.width().max(to.width()) > F64.width() { F128 } else { F64 };
    let (input, mut scale) = it.pair();
    if scale_format != F8E8M0FNU {
        let exact = if scale_format.width() > F64.width() { F128 } else { F64 };
        scale = convert(b, scale, scale_format, exact, NearestTiesToEven);
        let ty = scale.ty(b);
        scale = b.make::<intr::FAbsOp>(&[scale], ty);
        scale = convert(b, scale, exact, F8E8M0FNU, TowardZero);
    }
    let input = convert(b, input, from, wide, NearestTiesToEven);
    let (ty, scale) = (input.ty(b), convert(b, scale, F8E8M0FNU, wide, NearestTiesToEven));
    let scale = broadcast(b, scale, ty);
    let (scaled, mode) = (b.make::<Apply>(&[input, scale], ty), rounding_of(b, it));
    Ok(convert(b, scaled, wide, to, mode))
}

fn broadcast<'c>(b: &mut Builder<'_, 'c>, value: Value, ty: Type<'c>) -> Value {
    let Some(vector) = ty.dyn_cast::<VectorType>().filter(|_| value.ty(b) != ty) else {
        return value;
    };
    let (empty, first) = (b.poison(ty), b.int(I32::build(ty.context()), 0));
    let one = llvm::InsertElementOp::build(b, empty, value, first);
    let mask = DenseI32ArrayAttr::get(ty.context(), &vec![0; vector.shape()[0] as usize]).values();
    llvm::ShuffleVectorOp::build(b, one, empty, mask, ty).result(b)
}

/// The float of the format `to` for one of the format `from`. Those that LLVM lacks are integers.
pub(super) fn convert<'c>(
    b: &mut Builder<'_, 'c>,
    mut value: Value,
    mut from: FloatFormat,
    to: FloatFormat,
    mode: RoundingMode,
) -> Value {
    let (ctx, like) = (b.context(), value.ty(b));
    let float = |format| with_element(like, FloatType::get(ctx, format));
    if small_format(float(from)).is_some() {
        (value, from) = (decode(b, value, from), F64);
    }
    let is_native = small_format(float(to)).is_none();
    if from == to || is_native && from.width() < to.width() {
        return b.cast_to::<llvm::FPExtOp>(value, float(to));
    } else if is_native && from.width() > to.width() && mode == NearestTiesToEven {
        return b.make::<llvm::FPTruncOp>(&[value], float(to));
    }
    let source = if from.width() > F64.width() { F128 } else { F64 };
    let value = b.cast_to::<llvm::FPExtOp>(value, float(source));
    let bits = encode(b, value, source, to, mode);
    if is_native { b.make::<llvm::BitcastOp>(&[bits], float(to)) } else { bits }
}

fn bits_of(number: Option<Float>) -> u128 {
    number.map_or(0, Float::bits)
}

/// Splits the bits of a magnitude into how far its exponent is above the least, and its significand.
fn split(b: &mut Builder<'_, '_>, magnitude: Value, format: FloatFormat) -> (Value, Value) {
    let fraction_bits = format.precision() - 1;
    let exponent = b.lshr(magnitude, fraction_bits);
    let exponent = b.umax(exponent, 1);
    let steps = b.sub(exponent, 1);
    let excess = b.shl(steps, fraction_bits);
    (steps, b.sub(magnitude, excess))
}

/// The `f64` that the bits of a small float stand for.
fn decode(b: &mut Builder<'_, '_>, bits: Value, format: FloatFormat) -> Value {
    let (ctx, like) = (b.context(), bits.ty(b));
    let (int, float) =
        (with_element(like, I64::build(ctx)), with_element(like, FloatType::get(ctx, F64)));
    let bits = b.resize(bits, int, false);
    let magnitude_bits = format.width() - u32::from(format.has_sign());
    let magnitude = b.and(bits, (1u128 << magnitude_bits) - 1);
    let (steps, significand) = match format.has_zero() {
        true => split(b, magnitude, format),
        false => (magnitude, b.int(int, 1)),
    };
    let least = format.min_exponent() - (format.precision() as i32 - 1);
    let exponent = b.add(steps, least + F64.max_exponent());
    let unit = b.shl(exponent, F64.precision() - 1);
    let unit = b.make::<llvm::BitcastOp>(&[unit], float);
    let count = b.make::<llvm::SIToFPOp>(&[significand], float);
    let number = b.make::<llvm::FMulOp>(&[count, unit], float);
    let mut number = b.make::<llvm::BitcastOp>(&[number], int);

    if let Some(nan) = Float::nan(format) {
        let is_beyond = match format.has_sign() && !format.has_negative_zero() {
            true => b.icmp(Eq, bits, nan.bits()),
            false => b.icmp(Ugt, magnitude, bits_of(Float::largest(format, false))),
        };
        number = b.select(is_beyond, bits_of(Float::nan(F64)), number);
    }
    if let Some(infinity) = Float::infinity(format, false) {
        let is_infinite = b.icmp(Eq, magnitude, infinity.bits());
        number = b.select(is_infinite, bits_of(Float::infinity(F64, false)), number);
    }
    let sign = b.lshr(bits, magnitude_bits);
    let sign = b.shl(sign, F64.width() - 1);
    let number = b.or(number, sign);
    b.make::<llvm::BitcastOp>(&[number], float)
}

/// The bits of the magnitude that `magnitude` rounds to, as if the exponent had no upper bound.
fn round(
    b: &mut Builder<'_, '_>,
    (magnitude, is_negative): (Value, Value),
    source: FloatFormat,
    target: FloatFormat,
    mode: RoundingMode,
) -> Value {
    let (int, fraction_bits) = (magnitude.ty(b), target.precision() - 1);
    let (steps, significand) = split(b, magnitude, source);
    let steps = b.sub(steps, target.min_exponent() - source.min_exponent());
    let normal_steps = b.smax(steps, 0);
    let underflow = b.sub(normal_steps, steps);
    let dropped = b.add(underflow, source.precision() - target.precision());
    let dropped = b.umin(dropped, source.precision() + 1);

    let kept = b.lshr(significand, dropped);
    let (one, back) = (b.int(int, 1), b.shl(kept, dropped));
    let (rest, unit) = (b.sub(significand, back), b.shl(one, dropped));
    let half = b.lshr(unit, one);
    let goes_up = match mode {
        NearestTiesToEven => {
            let odd = b.and(kept, one);
            let weight = b.add(rest, odd);
            b.icmp(Ugt, weight, half)
        }
        NearestTiesToAway => b.icmp(Uge, rest, half),
        TowardZero => b.and(is_negative, 0),
        TowardNegative | TowardPositive => {
            let is_outward = b.xor(is_negative, i32::from(mode == TowardPositive));
            let is_inexact = b.icmp(Ne, rest, 0);
            b.and(is_outward, is_inexact)
        }
    };
    // The leading bit of a normal significand adds one to the exponent, as does a carry out of it.
    let (exponent, carry) = (b.shl(normal_steps, fraction_bits), b.resize(goes_up, int, false));
    let truncated = b.add(exponent, kept);
    let code = b.add(truncated, carry);
    if !target.has_zero() {
        let code = b.umax(code, one);
        b.sub(code, one)
    } else if target == F80 {
        // Its leading bit is stored, below the exponent.
        let exponent = b.lshr(code, fraction_bits);
        let leading = b.umin(exponent, one);
        let more = b.add(exponent, leading);
        let more = b.shl(more, fraction_bits);
        b.add(code, more)
    } else {
        code
    }
}

/// The bits of the float of the format `target` that `value` rounds to.
fn encode(
    b: &mut Builder<'_, '_>,
    value: Value,
    source: FloatFormat,
    target: FloatFormat,
    mode: RoundingMode,
) -> Value {
    let (ctx, like) = (b.context(), value.ty(b));
    let int = with_element(like, IntegerType::get(ctx, source.width()));
    let bits = b.make::<llvm::BitcastOp>(&[value], int);
    let mut is_negative = b.icmp(Slt, bits, 0);
    let magnitude = b.and(bits, (1u128 << (source.width() - 1)) - 1);
    let code = round(b, (magnitude, is_negative), source, target, mode);

    let special = |b: &mut Builder<'_, '_>, number: &dyn Fn(bool) -> Option<Float>| {
        let [positive, negative] = [false, true].map(|sign| {
            let converted = number(sign).and_then(|number| number.convert(target, mode));
            bits_of(converted.map(|it| it.0).or(Float::largest(target, sign)))
        });
        let ty = code.ty(b);
        let positive = b.int(ty, positive);
        b.select(is_negative, negative, positive)
    };
    let overflowed = special(b, &|sign| Float::largest(source, sign));
    let infinite = special(b, &|sign| Float::infinity(source, sign));
    let nan = special(b, &|sign| {
        if sign { Float::nan(source)?.checked_neg() } else { Float::nan(source) }
    });

    if !target.has_negative_zero() && target.has_sign() {
        let is_nonzero = b.icmp(Ne, code, 0);
        is_negative = b.and(is_negative, is_nonzero);
    }
    let negated = b.or(code, u128::from(target.has_sign()) << (target.width() - 1));
    let finite = b.select(is_negative, negated, code);
    let overflows = b.icmp(Ugt, code, bits_of(Float::largest(target, false)));
    let mut result = b.select(overflows, overflowed, finite);
    let infinity = b.int(int, bits_of(Float::infinity(source, false)));
    for (predicate, outcome) in [(Eq, infinite), (Ugt, nan)] {
        let applies = b.icmp(predicate, magnitude, infinity);
        result = b.select(applies, outcome, result);
    }
    if !target.has_sign() {
        let is_below_zero = b.icmp(Ugt, bits, 1u128 << (source.width() - 1));
        result = b.select(is_below_zero, bits_of(Float::nan(target)), result);
    }
    b.resize(result, with_element(like, IntegerType::get(ctx, target.width())), false)
}

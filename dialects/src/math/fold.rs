//! The folds whose results are exact or, for a square root, correctly rounded. None calls a math
//! library, so they are the same on every host.

use crate::arith::fold::{Folder, binary, unary};
use dialekt::number::RoundingMode;
use dialekt::prelude::*;

/// Above this width, a power takes too long to be worth folding.
const MAX_POWER_WIDTH: u32 = 4096;

/// Folds a function of an integer.
pub fn on_integer<'c>(function: fn(&ApInt) -> ApInt) -> impl Folder<'c> {
    unary(move |op| op.evaluate(|a| Some(function(a))))
}

/// Folds a count of an integer's bits.
pub fn count<'c>(bits: fn(&ApInt) -> u32) -> impl Folder<'c> {
    unary(move |op| op.evaluate(|a: &ApInt| Some(ApInt::from_u64(a.width(), bits(a).into()))))
}

pub fn integer_power<'c>() -> impl Folder<'c> {
    binary(|op| op.evaluate(power))
}

fn power(base: &ApInt, exponent: &ApInt) -> Option<ApInt> {
    let width = Some(base.width()).filter(|&width| width <= MAX_POWER_WIDTH)?;
    if exponent.is_negative() && !base.is_one() && !base.is_all_ones() {
        // The reciprocal is rounded toward zero.
        return (!base.is_zero()).then(|| ApInt::zero(width));
    }
    let step = |power: ApInt, bit| {
        let square = &power * &power;
        if exponent.bit(bit) { &square * base } else { square }
    };
    Some((0..exponent.active_bits()).rev().fold(ApInt::one(width), step))
}

/// Folds a function of a float, where it has a result.
pub fn on_float<'c>(function: impl Fn(Float) -> Option<Float>) -> impl Folder<'c> {
    unary(move |op| op.evaluate(|&a| function(a)))
}

/// Folds a test of a float.
pub fn classify<'c>(test: fn(Float) -> bool) -> impl Folder<'c> {
    unary(move |op| op.evaluate(|&a| Some(ApInt::from_bool(test(a)))))
}

pub fn is_normal(a: Float) -> bool {
    a.is_finite() && !a.is_zero() && !a.is_subnormal()
}

pub fn with_sign_of(magnitude: Float, sign: Float) -> Option<Float> {
    if sign.is_negative() { magnitude.abs().checked_neg() } else { Some(magnitude.abs()) }
}

/// Arithmetic passes a NaN on, and makes it quiet.
fn quiet(nan: Float) -> Option<Float> {
    nan.checked_add(nan)
}

/// The whole number that `a` is rounded to, if its format has it.
pub fn whole(a: Float, mode: RoundingMode) -> Option<Float> {
    let (format, width) = (a.format(), a.format().precision() + 1);
    if a.is_nan() {
        return quiet(a);
    }
    // What is too large for that has no fraction.
    let Some(below) = a.abs().to_unsigned(width - 1).map(|it| it.zext(width)) else {
        return Some(a);
    };
    let in_f128 = a.abs().convert(FloatFormat::F128, mode)?.0;
    let fraction = in_f128.checked_sub(Float::from_unsigned(FloatFormat::F128, &below)?)?;
    let to_half = fraction.compare(Float::from_f64(FloatFormat::F128, 0.5)?)?;
    let goes_up = match mode {
        RoundingMode::TowardZero => false,
        RoundingMode::TowardPositive => !fraction.is_zero() && !a.is_negative(),
        RoundingMode::TowardNegative => !fraction.is_zero() && a.is_negative(),
        RoundingMode::NearestTiesToAway => to_half.is_ge(),
        RoundingMode::NearestTiesToEven => to_half.is_gt() || to_half.is_eq() && below.bit(0),
    };
    let magnitude = &below + &ApInt::from_u64(width, goes_up.into());
    let rounded = Float::from_unsigned(FloatFormat::F128, &magnitude)?.convert(format, mode)?;
    let (rounded, false) = rounded else { return None };
    with_sign_of(rounded, a)
}

/// MLIR folds most functions for `f32` and `f64` only, and our output is to be the same.
pub fn in_c_format(a: Float) -> Option<Float> {
    [FloatFormat::F32, FloatFormat::F64].contains(&a.format()).then_some(a)
}

/// IEEE 754 defines the square root of an `f64`, and rounding that again to `f32` is harmless.
pub fn square_root(a: Float) -> Option<Float> {
    match in_c_format(a).filter(|a| !a.is_negative())? {
        a if a.is_nan() => quiet(a),
        a => Float::from_f64(a.format(), a.to_f64().sqrt()),
    }
}

/// Folds a function at the points where `value` gives its result, which `f32` must have.
pub fn exact<'c>(value: impl Fn(f64) -> Option<f64>) -> impl Folder<'c> {
    on_float(move |a| Float::from_f64(a.format(), value(in_c_format(a)?.to_f64())?))
}

/// Like [`exact`], for two operands.
pub fn exact_pair<'c>(value: fn(f64, f64) -> Option<f64>) -> impl Folder<'c> {
    let function = move |a: &Float, b: &Float| {
        Float::from_f64(a.format(), value(in_c_format(*a)?.to_f64(), b.to_f64())?)
    };
    binary(move |op| op.evaluate(function))
}

/// A function that keeps zero, with its sign.
pub fn keeps_zero(x: f64) -> Option<f64> {
    (x == 0.0).then_some(x)
}

pub fn one_at_zero(x: f64) -> Option<f64> {
    (x == 0.0).then_some(1.0)
}

pub fn zero_at_one(x: f64) -> Option<f64> {
    (x == 1.0).then_some(0.0)
}

fn as_integer(x: f64) -> Option<i32> {
    Some(x as i32).filter(|&integer| f64::from(integer) == x)
}

pub fn power_of_two(x: f64) -> Option<f64> {
    let exponent = as_integer(x).filter(|exponent| (-126..=127).contains(exponent))?;
    Some(f64::from_bits(((exponent + 1023) as u64) << 52))
}

pub fn binary_logarithm(x: f64) -> Option<f64> {
    let exponent = (x.to_bits() >> 52) as f64 - 1023.0;
    (x.is_normal() && x > 0.0 && x.to_bits().trailing_zeros() >= 52).then_some(exponent)
}

/// `f64` has the powers of ten up to 10^22.
pub fn decimal_logarithm(x: f64) -> Option<f64> {
    (0..=22).find(|&exponent| 10_u128.pow(exponent) as f64 == x).map(f64::from)
}

/// A power of whole numbers, or one that is 1 whatever the other operand is.
pub fn whole_power(base: f64, exponent: f64) -> Option<f64> {
    if base.is_nan() || exponent.is_nan() {
        return None;
    } else if base == 1.0 || exponent == 0.0 {
        return Some(1.0);
    }
    let power = as_integer(base)?.checked_pow(as_integer(exponent)?.try_into().ok()?)?;
    (1..=1 << f32::MANTISSA_DIGITS).contains(&power.unsigned_abs()).then_some(power.into())
}

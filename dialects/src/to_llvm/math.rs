//! The ops of `math`: LLVM's intrinsics where it has them, and else the C library.

use super::elementwise::*;
use super::emit::*;
use super::floats::{convert, format_of};
use super::symbols::call_c;
use crate::llvm::{self, FCmpPredicate, ICmpPredicate, intr};
use crate::math;
use dialekt::number::RoundingMode::NearestTiesToEven;
use dialekt::prelude::*;

pub(super) fn add_to(c: &mut Conversion<'_>) {
    c.illegal_dialect::<math::Math>();
    direct_lowerings! { c:
        math::CtPopOp => intr::CtPopOp,
        math::AbsFOp => intr::FAbsOp,
        math::CopySignOp => intr::CopySignOp,
        math::CeilOp => intr::CeilOp,
        math::FloorOp => intr::FloorOp,
        math::TruncOp => intr::FTruncOp,
        math::RoundOp => intr::RoundOp,
        math::RoundEvenOp => intr::RoundEvenOp,
        math::SqrtOp => intr::SqrtOp,
        math::FmaOp => intr::FmaOp,
        math::PowFOp => intr::PowOp,
        math::ExpOp => intr::ExpOp,
        math::Exp2Op => intr::Exp2Op,
        math::LogOp => intr::LogOp,
        math::Log2Op => intr::Log2Op,
        math::Log10Op => intr::Log10Op,
        math::SinOp => intr::SinOp,
        math::CosOp => intr::CosOp,
        math::TanOp => intr::TanOp,
        math::AsinOp => intr::AsinOp,
        math::AcosOp => intr::AcosOp,
        math::AtanOp => intr::AtanOp,
        math::Atan2Op => intr::Atan2Op,
        math::SinhOp => intr::SinhOp,
        math::CoshOp => intr::CoshOp,
        math::TanhOp => intr::TanhOp,
    }
    on_numbers::<math::CbrtOp>(c, |b, it| library(b, it, "cbrt"));
    on_numbers::<math::ExpM1Op>(c, |b, it| library(b, it, "expm1"));
    on_numbers::<math::Log1pOp>(c, |b, it| library(b, it, "log1p"));
    on_numbers::<math::AsinhOp>(c, |b, it| library(b, it, "asinh"));
    on_numbers::<math::AcoshOp>(c, |b, it| library(b, it, "acosh"));
    on_numbers::<math::AtanhOp>(c, |b, it| library(b, it, "atanh"));
    on_numbers::<math::ErfOp>(c, |b, it| library(b, it, "erf"));
    on_numbers::<math::ErfcOp>(c, |b, it| library(b, it, "erfc"));
    on_numbers::<math::AbsIOp>(c, |b, it| {
        Ok(intr::AbsOp::build(b, it.operands[0], false, it.ty).result(b))
    });
    on_numbers::<math::CountLeadingZerosOp>(c, |b, it| {
        Ok(intr::CountLeadingZerosOp::build(b, it.operands[0], false).result(b))
    });
    on_numbers::<math::CountTrailingZerosOp>(c, |b, it| {
        Ok(intr::CountTrailingZerosOp::build(b, it.operands[0], false).result(b))
    });
    on_numbers::<math::SincosOp>(c, |b, it| match it.result {
        0 => direct::<intr::SinOp>(b, it),
        _ => direct::<intr::CosOp>(b, it),
    });
    on_numbers::<math::IsNaNOp>(c, |b, it| {
        Ok(b.fcmp(FCmpPredicate::Uno, it.operands[0], it.operands[0]))
    });
    on_numbers::<math::IsInfOp>(c, |b, it| {
        Ok(compare_magnitude(b, it, FCmpPredicate::Oeq, f64::INFINITY))
    });
    on_numbers::<math::IsFiniteOp>(c, is_finite);
    on_numbers::<math::IsNormalOp>(c, is_normal);
    on_numbers::<math::RsqrtOp>(c, reciprocal_root);
    on_numbers::<math::ClampFOp>(c, clamp);
    on_numbers::<math::FPowIOp>(c, float_power);
    on_numbers::<math::IPowIOp>(c, |b, it| it.one_by_one(b, integer_power));
}

/// Calls the function of the C library for the format of the operand, or for `f32` if it has none.
fn library<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>, function: &str) -> Result<Value> {
    let format = format_of(it.ty);
    let (wide, suffix) = match format {
        FloatFormat::F128 => (format, "f128"),
        FloatFormat::F80 => (format, "l"),
        FloatFormat::F64 => (format, ""),
        _ => (FloatFormat::F32, "f"),
    };
    let name = format!("{function}{suffix}");
    it.one_by_one(b, |b, operands| {
        let argument = convert(b, operands[0], format, wide, NearestTiesToEven);
        let ty = argument.ty(b);
        let value = call_c(b, &name, &[argument], Some(ty)).result(b, 0);
        convert(b, value, wide, format, NearestTiesToEven)
    })
}

fn compare_magnitude<'c>(
    b: &mut Builder<'_, 'c>,
    it: Lanes<'_, 'c>,
    predicate: FCmpPredicate,
    bound: impl Into<Float>,
) -> Value {
    let ty = it.operands[0].ty(b);
    let (magnitude, bound) = (b.make::<intr::FAbsOp>(it.operands, ty), b.float(ty, bound));
    b.fcmp(predicate, magnitude, bound)
}

fn is_finite<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    Ok(compare_magnitude(b, it, FCmpPredicate::Olt, f64::INFINITY))
}

/// The operand may have been widened, so this goes by the least normal number of its own format.
fn is_normal<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let (format, wide) = (format_of(it.op.operand(b, 0).ty(b)), FloatFormat::F128);
    let exponent = (format.min_exponent() + wide.max_exponent()) as u128;
    let least = Float::from_bits(wide, exponent << (wide.precision() - 1));
    let (is_large, is_finite) =
        (compare_magnitude(b, it, FCmpPredicate::Oge, least), is_finite(b, it)?);
    Ok(b.and(is_large, is_finite))
}

fn reciprocal_root<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let operands = &[b.float(it.ty, 1.0), direct::<intr::SqrtOp>(b, it)?];
    direct::<llvm::FDivOp>(b, Lanes { operands, ..it })
}

fn clamp<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let [value, least, most] = [0, 1, 2].map(|position| it.operands[position]);
    let capped = direct::<intr::MinimumOp>(b, Lanes { operands: &[value, most], ..it })?;
    direct::<intr::MaximumOp>(b, Lanes { operands: &[capped, least], ..it })
}

/// LLVM's `powi` takes only an `i32`, and rounds at each step. This calls `pow`, and takes the sign
/// from the integer, since a large one is even as a float.
fn float_power<'c>(b: &mut Builder<'_, 'c>, it: Lanes<'_, 'c>) -> Result<Value> {
    let ((base, exponent), format) = (it.pair(), format_of(it.ty));
    let wide = if format.width() < FloatFormat::F64.width() { FloatFormat::F64 } else { format };
    let base = convert(b, base, format, wide, NearestTiesToEven);
    let ty = base.ty(b);
    let operands =
        &[b.make::<intr::FAbsOp>(&[base], ty), b.make::<llvm::SIToFPOp>(&[exponent], ty)];
    let magnitude = direct::<intr::PowOp>(b, Lanes { operands, ty, ..it })?;
    let signed = b.make::<intr::CopySignOp>(&[magnitude, base], ty);
    let is_odd = b.resize(exponent, with_element(ty, I1::build(ty.context())), false);
    let power = b.select(is_odd, signed, magnitude);
    Ok(convert(b, power, wide, format, NearestTiesToEven))
}

/// Squares and multiplies. A negative power is zero, unless the base is 1 or -1.
fn integer_power(b: &mut Builder<'_, '_>, operands: &[Value]) -> Value {
    let (base, exponent) = (operands[0], operands[1]);
    let ty = base.ty(b);
    if width_of(ty) == 1 {
        let is_zeroth = b.xor(exponent, 1);
        return b.or(base, is_zeroth);
    }
    let one = b.int(ty, 1);
    let [power, ..] = b.repeat_while([one, base, exponent], |b, [power, square, rest]| {
        let is_odd = b.resize(rest, I1::build(ty.context()), false);
        let factor = b.select(is_odd, square, one);
        let next = [b.mul(power, factor), b.mul(square, square), b.lshr(rest, one)];
        (b.icmp(ICmpPredicate::Ne, next[2], 0), next)
    });
    let magnitude = intr::AbsOp::build(b, base, false, ty).result(b);
    let shrinks = b.icmp(ICmpPredicate::Ne, magnitude, one);
    let is_negative = b.icmp(ICmpPredicate::Slt, exponent, 0);
    let vanishes = b.and(is_negative, shrinks);
    b.select(vanishes, 0, power)
}

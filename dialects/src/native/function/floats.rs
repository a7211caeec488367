//! Arithmetic on floats, and conversions between numbers.
//!
//! Floats of 16 bits are computed as `f64`, which is wide enough that rounding twice does no harm.

use super::super::shapes::{Scalar, ones};
use super::ops::unsupported;
use super::{Reg, Regs, Translator};
use crate::llvm::FCmpPredicate;
use crate::llvm::ICmpPredicate::{Eq, Uge, Ugt, Ult};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64, I128};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use dialekt::Result;

const F64_FRACTION: u32 = 52;
const F64_BIAS: u32 = 1023;
const F64_INFINITY: u128 = 0x7FF << F64_FRACTION;
const HALF_SIGN: u128 = 1 << 15;

/// The bias of the exponent of a 16-bit float, and the bits of its infinity.
fn half_format(fraction: u32) -> (u32, u128) {
    ((1 << (14 - fraction)) - 1, ones(15) & !ones(fraction))
}

/// The bits of the `f64` whose exponent field is this, and whose fraction is zero.
fn f64_power(biased_exponent: u32) -> u128 {
    u128::from(biased_exponent) << F64_FRACTION
}

impl Translator<'_, '_> {
    /// A float as the `f32` or `f64` that it is computed in.
    fn widen(&mut self, reg: Reg, scalar: Scalar) -> Reg {
        let Scalar::Half(fraction) = scalar else { return reg };
        let (bias, infinity) = half_format(fraction);
        let bits = self.ins().uextend(I64, reg);
        let (sign, magnitude) = (self.masked(bits, HALF_SIGN), self.masked(bits, ones(15)));
        let moved = self.shift_left(magnitude, F64_FRACTION - fraction);

        // Multiplying corrects the bias, of subnormal numbers too.
        let scale = self.constant(Scalar::F64, f64_power(2 * F64_BIAS - bias));
        let finite = self.view_as(moved, F64);
        let finite = self.ins().fmul(finite, scale);
        let finite = self.as_integer(finite);
        let exponent = self.int(I64, F64_INFINITY);
        let special = self.ins().bor(moved, exponent);

        let is_finite = self.compare_with(Ult, magnitude, infinity);
        let magnitude = self.ins().select(is_finite, finite, special);
        let sign = self.shift_left(sign, 48);
        let bits = self.ins().bor(sign, magnitude);
        self.view_as(bits, F64)
    }

    /// Rounds or extends an `f32` or `f64` to any float.
    fn round_to(&mut self, reg: Reg, scalar: Scalar) -> Reg {
        match (self.type_of(reg), scalar) {
            (F32, Scalar::F32) | (F64, Scalar::F64) => reg,
            (_, Scalar::F32) => self.ins().fdemote(F32, reg),
            (_, Scalar::Half(fraction)) => {
                let wide = self.round_to(reg, Scalar::F64);
                self.round_to_half(wide, fraction)
            }
            _ => self.ins().fpromote(F64, reg),
        }
    }

    fn round_to_half(&mut self, reg: Reg, fraction: u32) -> Reg {
        let ((bias, infinity), dropped) = (half_format(fraction), F64_FRACTION - fraction);
        let bits = self.as_integer(reg);
        let magnitude = self.masked(bits, ones(63));
        let truncated = self.shift_right(magnitude, dropped);

        // Adding just under half of the last place, and the last bit, rounds ties to even.
        let is_odd = self.masked(truncated, 1);
        let change = self.int(I64, ones(dropped - 1).wrapping_sub(f64_power(F64_BIAS - bias)));
        let normal = self.ins().iadd(magnitude, change);
        let normal = self.ins().iadd(normal, is_odd);
        let (normal, limit) = (self.shift_right(normal, dropped), self.int(I64, infinity));
        let normal = self.ins().umin(normal, limit);

        // The last place of this power of two is the least subnormal number, so adding it rounds.
        let least_normal = F64_BIAS + 1 - bias;
        let anchor = self.constant(Scalar::F64, f64_power(least_normal + dropped));
        let subnormal = self.ins().fabs(reg);
        let subnormal = self.ins().fadd(subnormal, anchor);
        let subnormal = self.as_integer(subnormal);
        let subnormal = self.masked(subnormal, ones(15));

        let payload = self.masked(truncated, ones(fraction));
        let quiet = self.int(I64, infinity | 1 << (fraction - 1));
        let nan = self.ins().bor(payload, quiet);

        let is_small = self.compare_with(Ult, magnitude, f64_power(least_normal));
        let result = self.ins().select(is_small, subnormal, normal);
        let is_nan = self.compare_with(Ugt, magnitude, F64_INFINITY);
        let result = self.ins().select(is_nan, nan, result);
        let sign = self.shift_right(bits, 48);
        let sign = self.masked(sign, HALF_SIGN);
        let result = self.ins().bor(sign, result);
        self.ins().ireduce(I16, result)
    }

    /// Converts between any two kinds of number.
    pub(super) fn convert(&mut self, reg: Reg, from: Scalar, to: Scalar, is_signed: bool) -> Reg {
        match (from, to) {
            (Scalar::Int(from), Scalar::Int(to)) => self.change_width(reg, from, to, is_signed),
            (Scalar::Int(width), _) => self.integer_to_float(reg, width, to, is_signed),
            (_, Scalar::Int(width)) => {
                let float = self.widen(reg, from);
                // The other conversions trap where LLVM's give poison.
                let (integer, wide) = if width > 64 {
                    let sign = if is_signed { "" } else { "uns" };
                    let name = format!("__fix{sign}{}ti", mode(from));
                    (self.call_runtime(&name, &[float], I128), 128)
                } else if is_signed || width < 64 {
                    (self.ins().fcvt_to_sint_sat(I64, float), 64)
                } else {
                    (self.ins().fcvt_to_uint_sat(I64, float), 64)
                };
                self.change_width(integer, wide, width, false)
            }
            _ => {
                let float = self.widen(reg, from);
                self.round_to(float, to)
            }
        }
    }

    fn integer_to_float(&mut self, reg: Reg, width: u32, to: Scalar, is_signed: bool) -> Reg {
        let (wide, ty) =
            (if width > 64 { 128 } else { 64 }, if to == Scalar::F32 { F32 } else { F64 });
        let mut integer = self.change_width(reg, width, wide, is_signed);
        if matches!(to, Scalar::Half(_)) && width > F64_FRACTION {
            integer = self.round_to_odd(integer, is_signed);
        }
        let float = if width > 64 {
            let sign = if is_signed { "" } else { "un" };
            self.call_runtime(&format!("__float{sign}ti{}", mode(to)), &[integer], ty)
        } else if is_signed || width < 64 {
            self.ins().fcvt_from_sint(ty, integer)
        } else {
            self.ins().fcvt_from_uint(ty, integer)
        };
        self.round_to(float, to)
    }

    /// Keeps as many leading bits as an `f64` holds exactly, and sets the last of them if any other
    /// was set. Rounding that is like rounding the integer itself.
    fn round_to_odd(&mut self, integer: Reg, is_signed: bool) -> Reg {
        let magnitude = if is_signed { self.ins().iabs(integer) } else { integer };
        let zeros = self.ins().clz(magnitude);
        let zeros = self.resize(zeros, I64, false);
        let ty = self.type_of(integer);
        let dropped = self.int(ty, ones(ty.bits() - F64_FRACTION));
        let dropped = self.ins().ushr(dropped, zeros);
        let rest = self.ins().band(integer, dropped);
        let carry = self.ins().iadd(rest, dropped);
        let (sticky, kept) = (self.ins().bor(integer, carry), self.ins().bnot(dropped));
        self.ins().band(sticky, kept)
    }

    /// Calls the C library's function for the type of the first argument.
    fn call_math(&mut self, name: &str, arguments: &[Reg]) -> Reg {
        let ty = self.type_of(arguments[0]);
        let suffix = if ty == F32 { "f" } else { "" };
        self.call_runtime(&format!("{name}{suffix}"), arguments, ty)
    }

    pub(super) fn float_op(&mut self, name: &str, scalar: Scalar, regs: &[Reg]) -> Result<Reg> {
        let name = name.trim_start_matches("intr.");
        // These change only the sign, even of a NaN.
        match (scalar, name, regs) {
            (Scalar::Half(_), "fabs", &[a]) => return Ok(self.masked(a, ones(15))),
            (Scalar::Half(_), "fneg", &[a]) => {
                let sign = self.int(I16, HALF_SIGN);
                return Ok(self.ins().bxor(a, sign));
            }
            (Scalar::Half(_), "copysign", &[a, b]) => {
                let (magnitude, sign) = (self.masked(a, ones(15)), self.masked(b, HALF_SIGN));
                return Ok(self.ins().bor(magnitude, sign));
            }
            _ => {}
        }
        let is_same = regs.iter().all(|&reg| self.type_of(reg) == scalar.held_as());
        let regs = is_same.then_some(regs).ok_or_else(unsupported)?;
        let regs: Regs = regs.iter().map(|&reg| self.widen(reg, scalar)).collect();
        let result = match (name, &regs[..]) {
            ("fadd", &[a, b]) => self.ins().fadd(a, b),
            ("fsub", &[a, b]) => self.ins().fsub(a, b),
            ("fmul", &[a, b]) => self.ins().fmul(a, b),
            ("fdiv", &[a, b]) => self.ins().fdiv(a, b),
            ("frem", _) => self.call_math("fmod", &regs),
            ("fneg", &[a]) => self.ins().fneg(a),
            ("fabs", &[a]) => self.ins().fabs(a),
            ("sqrt", &[a]) => self.ins().sqrt(a),
            ("ceil", &[a]) => self.ins().ceil(a),
            ("floor", &[a]) => self.ins().floor(a),
            ("trunc", &[a]) => self.ins().trunc(a),
            ("roundeven" | "rint" | "nearbyint", &[a]) => self.ins().nearest(a),
            ("copysign", &[a, b]) => self.ins().fcopysign(a, b),
            ("maximum", &[a, b]) => self.ins().fmax(a, b),
            ("minimum", &[a, b]) => self.ins().fmin(a, b),
            ("maxnum" | "minnum", &[a, b]) => {
                let [a, b] = [(a, b), (b, a)].map(|(own, other)| {
                    let is_nan = self.ins().fcmp(FloatCC::Unordered, own, own);
                    self.ins().select(is_nan, other, own)
                });
                if name == "maxnum" { self.ins().fmax(a, b) } else { self.ins().fmin(a, b) }
            }
            ("fma", &[a, b, c]) if matches!(scalar, Scalar::Half(_)) => {
                let exact_product = self.ins().fmul(a, b);
                self.add_rounding_to_odd(exact_product, c)
            }
            ("fma", &[a, b, c]) => self.ins().fma(a, b, c),
            ("fmuladd", &[a, b, c]) => {
                let product = self.ins().fmul(a, b);
                self.ins().fadd(product, c)
            }
            (
                "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "sin" | "cos" | "tan"
                | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "round" | "pow" | "atan2",
                _,
            ) => self.call_math(name, &regs),
            _ => return Err(unsupported()),
        };
        Ok(self.round_to(result, scalar))
    }

    /// Adds two `f64`. A sum that is not exact gets an odd last bit, so it can be rounded again.
    fn add_rounding_to_odd(&mut self, a: Reg, b: Reg) -> Reg {
        // Knuth's two-sum gives what rounding has lost.
        let sum = self.ins().fadd(a, b);
        let from_b = self.ins().fsub(sum, a);
        let from_a = self.ins().fsub(sum, from_b);
        let (lost_of_a, lost_of_b) = (self.ins().fsub(a, from_a), self.ins().fsub(b, from_b));
        let lost = self.ins().fadd(lost_of_a, lost_of_b);

        let (bits, lost_bits) = (self.as_integer(sum), self.as_integer(lost));
        let signs = self.ins().bxor(bits, lost_bits);
        let is_too_large = self.shift_right(signs, 63);
        let truncated = self.ins().isub(bits, is_too_large);
        let odd = self.ins().bor_imm_u(truncated, 1);
        let zero = self.constant(Scalar::F64, 0);
        let is_inexact = self.ins().fcmp(FloatCC::OrderedNotEqual, lost, zero);
        let bits = self.ins().select(is_inexact, odd, bits);
        self.view_as(bits, F64)
    }

    /// `powi` or `ldexp`, with an exponent of `width` bits.
    pub(super) fn with_exponent(
        &mut self,
        name: &str,
        scalar: Scalar,
        value: Reg,
        exponent: Reg,
        width: u32,
    ) -> Result<Reg> {
        let value = self.widen(value, scalar);
        let result = if name == "intr.powi" && width <= 32 {
            let exponent = self.change_width(exponent, width, 32, true);
            let name = format!("__powi{}2", mode(scalar));
            self.call_runtime(&name, &[value, exponent], self.type_of(value))
        } else if name == "intr.powi" {
            // The exponent's last bit decides the sign, and would be lost in a float.
            let base = self.round_to(value, Scalar::F64);
            let power = self.integer_to_float(exponent, width, Scalar::F64, true);
            let magnitude = self.ins().fabs(base);
            let magnitude = self.call_math("pow", &[magnitude, power]);
            let (is_odd, signed) =
                (self.masked(exponent, 1), self.ins().fcopysign(magnitude, base));
            let is_odd = self.resize(is_odd, I8, false);
            self.ins().select(is_odd, signed, magnitude)
        } else {
            let wide = width.max(32);
            let mut exponent = self.change_width(exponent, width, wide, true);
            for (name, limit) in [("intr.smin", i32::MAX), ("intr.smax", i32::MIN)] {
                let limit = self.constant(Scalar::Int(wide), limit as u128 & ones(wide));
                exponent = self.binary(name, wide, exponent, limit)?;
            }
            let exponent = self.resize(exponent, I32, false);
            self.call_math("ldexp", &[value, exponent])
        };
        Ok(self.round_to(result, scalar))
    }

    pub(super) fn frexp(&mut self, scalar: Scalar, exponent: Scalar, value: Reg) -> (Reg, Reg) {
        let (value, address) = (self.widen(value, scalar), self.temporary(4, 4));
        let fraction = self.call_math("frexp", &[value, address]);
        let power = self.ins().load(I32, MemFlagsData::trusted(), address, 0);
        (self.round_to(fraction, scalar), self.convert(power, Scalar::Int(32), exponent, true))
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FCmpPredicate,
        scalar: Scalar,
        a: Reg,
        b: Reg,
    ) -> Reg {
        let condition = match predicate {
            FCmpPredicate::False => return self.int(I8, 0),
            FCmpPredicate::True => return self.int(I8, 1),
            FCmpPredicate::Oeq => FloatCC::Equal,
            FCmpPredicate::Ogt => FloatCC::GreaterThan,
            FCmpPredicate::Oge => FloatCC::GreaterThanOrEqual,
            FCmpPredicate::Olt => FloatCC::LessThan,
            FCmpPredicate::Ole => FloatCC::LessThanOrEqual,
            FCmpPredicate::One => FloatCC::OrderedNotEqual,
            FCmpPredicate::Ord => FloatCC::Ordered,
            FCmpPredicate::Ueq => FloatCC::UnorderedOrEqual,
            FCmpPredicate::Ugt => FloatCC::UnorderedOrGreaterThan,
            FCmpPredicate::Uge => FloatCC::UnorderedOrGreaterThanOrEqual,
            FCmpPredicate::Ult => FloatCC::UnorderedOrLessThan,
            FCmpPredicate::Ule => FloatCC::UnorderedOrLessThanOrEqual,
            FCmpPredicate::Une => FloatCC::NotEqual,
            FCmpPredicate::Uno => FloatCC::Unordered,
        };
        let [a, b] = [a, b].map(|reg| self.widen(reg, scalar));
        self.ins().fcmp(condition, a, b)
    }

    /// Tests for the classes of `is.fpclass`. From the lowest bit, they are signaling and quiet
    /// NaNs, and then the eight from negative infinity through the zeros to positive infinity.
    pub(super) fn is_in_classes(&mut self, reg: Reg, scalar: Scalar, classes: u32) -> Reg {
        let fraction = match scalar {
            Scalar::Half(fraction) => fraction,
            Scalar::F32 => 23,
            _ => F64_FRACTION,
        };
        let (bits, width) = (self.as_integer(reg), scalar.width());
        let (magnitude, is_negative) =
            (self.masked(bits, ones(width - 1)), self.is_negative(bits, width));
        let infinity = ones(width - 1) & !ones(fraction);
        let mut result = self.int(I8, 0);
        // Each range of magnitudes overrides those below it.
        for (test, least, negative, positive) in [
            (Eq, 0, 5, 6),
            (Ugt, 0, 4, 7),
            (Uge, 1 << fraction, 3, 8),
            (Uge, infinity, 2, 9),
            (Ugt, infinity, 0, 0),
            (Uge, infinity | 1 << (fraction - 1), 1, 1),
        ] {
            let [negative, positive] =
                [negative, positive].map(|class: u32| self.int(I8, (classes >> class & 1).into()));
            let answer = self.ins().select(is_negative, negative, positive);
            let applies = self.compare_with(test, magnitude, least);
            result = self.ins().select(applies, answer, result);
        }
        result
    }
}

/// What the support library's names call the type that a float is computed in.
fn mode(scalar: Scalar) -> &'static str {
    if scalar == Scalar::F32 { "sf" } else { "df" }
}

//! Arithmetic on [`Float`], rounded to nearest with ties to even.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use super::float::Finite;
use super::float_convert::sticky_shift;
use super::{Float, FloatFormat};

impl Float {
    /// The sum. `None` if the format has no value for it.
    ///
    /// Only the formats without NaN or without a sign ever give `None`, here and in the other
    /// operations. Results out of range follow [`Float::convert`]. The first NaN operand is passed
    /// on, made quiet, and an invalid operation gives [`Float::nan`].
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.native(other, f32::add, f64::add).or_else(|| self.sum(other, other.is_negative()))
    }

    /// The difference. `None` if the format has no value for it.
    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.native(other, f32::sub, f64::sub).or_else(|| self.sum(other, !other.is_negative()))
    }

    /// The product. `None` if the format has no value for it.
    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        self.native(other, f32::mul, f64::mul).or_else(|| self.product(other))
    }

    /// The quotient. `None` if the format has no value for it.
    #[inline]
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        self.native(divisor, f32::div, f64::div).or_else(|| self.quotient(divisor))
    }

    /// The remainder with the sign of `self`, as C's `fmod` gives it. `None` if the format has no
    /// value for it.
    pub fn checked_rem(self, divisor: Self) -> Option<Self> {
        let format = self.common_format(divisor);
        if let Some(nan) = self.first_nan(divisor) {
            Some(nan)
        } else if self.is_infinite() || divisor.is_zero() {
            Self::nan(format)
        } else if self.magnitude() < divisor.magnitude() {
            Some(self)
        } else {
            self.finite().remainder(divisor.finite()).round_to_nearest(format)
        }
    }

    /// The smaller value, or NaN if either is one. Negative zero is below positive zero.
    pub fn minimum(self, other: Self) -> Self {
        self.extreme(other, Ordering::Less)
    }

    /// The larger value, or NaN if either is one. Negative zero is below positive zero.
    pub fn maximum(self, other: Self) -> Self {
        self.extreme(other, Ordering::Greater)
    }

    /// Like [`Float::minimum`], but a quiet NaN yields to the other operand.
    pub fn minnum(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Less)
    }

    /// Like [`Float::maximum`], but a quiet NaN yields to the other operand.
    pub fn maxnum(self, other: Self) -> Self {
        self.extreme_number(other, Ordering::Greater)
    }

    fn extreme(self, other: Self, wanted: Ordering) -> Self {
        let by_sign = self.is_negative().cmp(&other.is_negative());
        match other.compare(self) {
            Some(order) if order.then(by_sign) == wanted => other,
            _ => self.first_nan(other).unwrap_or(self),
        }
    }

    fn extreme_number(self, other: Self, wanted: Ordering) -> Self {
        self.common_format(other);
        if let Some(signaling) = [self, other].into_iter().find(|value| value.is_signaling()) {
            signaling.quieted()
        } else if self.is_nan() {
            other
        } else if other.is_nan() {
            self
        } else {
            self.extreme(other, wanted)
        }
    }

    /// The hardware's result, unless it is a NaN, whose bits vary between hosts.
    #[inline]
    fn native(
        self,
        other: Self,
        single: impl FnOnce(f32, f32) -> f32,
        double: impl FnOnce(f64, f64) -> f64,
    ) -> Option<Self> {
        match self.common_format(other) {
            FloatFormat::F32 => {
                let [left, right] = [self, other].map(|value| f32::from_bits(value.bits() as u32));
                let result = single(left, right);
                (!result.is_nan()).then(|| result.into())
            }
            FloatFormat::F64 => {
                let result = double(self.to_f64(), other.to_f64());
                (!result.is_nan()).then(|| result.into())
            }
            _ => None,
        }
    }

    fn first_nan(self, other: Self) -> Option<Self> {
        [self, other].into_iter().find(|value| value.is_nan()).map(Self::quieted)
    }

    /// Adds the magnitude of `other` under the given sign.
    fn sum(self, other: Self, other_negative: bool) -> Option<Self> {
        if let Some(nan) = self.first_nan(other) {
            return Some(nan);
        }
        match (self.is_infinite(), other.is_infinite()) {
            (true, true) if self.is_negative() != other_negative => Self::nan(self.format()),
            (true, _) => Some(self),
            (false, true) => Some(other.with_sign(other_negative)),
            (false, false) => {
                let addend = Finite { negative: other_negative, ..other.finite() };
                self.finite().sum(addend).round_to_nearest(self.format())
            }
        }
    }

    fn product(self, other: Self) -> Option<Self> {
        if let Some(nan) = self.first_nan(other) {
            Some(nan)
        } else if self.is_finite() && other.is_finite() {
            self.finite().product(other.finite()).round_to_nearest(self.format())
        } else if self.is_zero() || other.is_zero() {
            Self::nan(self.format())
        } else {
            Self::infinity(self.format(), self.is_negative() != other.is_negative())
        }
    }

    fn quotient(self, divisor: Self) -> Option<Self> {
        let (format, negative) = (self.format(), self.is_negative() != divisor.is_negative());
        if let Some(nan) = self.first_nan(divisor) {
            Some(nan)
        } else if self.is_zero() && divisor.is_zero() || self.is_infinite() && divisor.is_infinite()
        {
            Self::nan(format)
        } else if self.is_infinite() || divisor.is_zero() {
            Self::infinity_or_nan(format, negative)
        } else if self.is_zero() || divisor.is_infinite() {
            Some(Self::from_magnitude(format, negative, 0))
        } else {
            self.finite().quotient(divisor.finite(), format.precision()).round_to_nearest(format)
        }
    }
}

/// Operands have at most 113 bits. Results are exact, or end in a sticky bit below 115 or more
/// correct ones.
impl Finite {
    /// The same value with its leading one at bit `position`, which must not be below it.
    fn with_leading_bit_at(self, position: u32) -> Self {
        let shift = self.significand.leading_zeros() - (127 - position);
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    fn sum(self, other: Self) -> Self {
        match (self.significand, other.significand) {
            (0, 0) => return Self { negative: self.negative && other.negative, ..self },
            (0, _) => return other,
            (_, 0) => return self,
            _ => {}
        }
        let [mut large, mut small] = [self, other].map(|value| value.with_leading_bit_at(126));
        if (large.exponent, large.significand) < (small.exponent, small.significand) {
            (large, small) = (small, large);
        }
        let aligned = sticky_shift(small.significand, large.exponent.abs_diff(small.exponent));
        let significand = if large.negative == small.negative {
            large.significand + aligned
        } else {
            large.significand - aligned
        };
        Self { negative: large.negative && significand != 0, significand, ..large }
    }

    fn product(self, other: Self) -> Self {
        let (low, high) = self.significand.carrying_mul(other.significand, 0);
        let excess = 128 - high.leading_zeros();
        Self {
            negative: self.negative != other.negative,
            significand: high.unbounded_shl(128 - excess) | sticky_shift(low, excess),
            exponent: self.exponent + other.exponent + excess as i32,
        }
    }

    /// Enough of the quotient of two nonzero values to round it to `precision` bits.
    fn quotient(self, divisor: Self, precision: u32) -> Self {
        let [dividend, divisor] =
            [self, divisor].map(|value| value.with_leading_bit_at(precision - 1));
        let scale = precision + 3;
        let (quotient, remainder) = long_divide(dividend.significand, scale, divisor.significand);
        Self {
            negative: dividend.negative != divisor.negative,
            significand: quotient | u128::from(remainder != 0),
            exponent: dividend.exponent - divisor.exponent - scale as i32,
        }
    }

    /// The divisor must not have the larger exponent.
    fn remainder(self, divisor: Self) -> Self {
        let scale = self.exponent.abs_diff(divisor.exponent);
        let (_, significand) = long_divide(self.significand, scale, divisor.significand);
        Self { negative: self.negative, significand, exponent: divisor.exponent }
    }
}

/// Divides `dividend * 2^scale`, giving the lowest 128 bits of the quotient and the remainder.
fn long_divide(dividend: u128, mut scale: u32, divisor: u128) -> (u128, u128) {
    let (mut quotient, mut remainder) = (dividend / divisor, dividend % divisor);
    while scale > 0 {
        let step = scale.min(divisor.leading_zeros());
        quotient = (quotient << step) | ((remainder << step) / divisor);
        remainder = (remainder << step) % divisor;
        scale -= step;
    }
    (quotient, remainder)
}

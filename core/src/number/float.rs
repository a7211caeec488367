//! The encoding, construction and classification of [`Float`].

use std::cmp::Ordering;

use super::float_format::Specials;
use super::{ApInt, FloatFormat};

/// A value of any [`FloatFormat`].
///
/// `==` and hashing go by format and bits, so a NaN equals itself and the two zeros differ.
/// [`Float::compare`] is the numeric comparison.
///
/// # Panics
///
/// Operations on two floats panic when the formats differ.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    bits: u128,
}

/// The number `significand * 2^exponent`, with a sign.
#[derive(Clone, Copy)]
pub(super) struct Finite {
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

/// The leading bit of the significand, which `f80` alone stores.
pub(super) const F80_LEADING_BIT: u128 = 1 << 63;
const F80_EXPONENT: u128 = 0x7FFF << 64;

impl Float {
    /// The value with these bits. Bits above the format's width are dropped.
    ///
    /// As in MLIR, an `f80` whose leading bit contradicts its exponent is made canonical: a
    /// pseudo-denormal becomes the normal number of that value, and an unnormal becomes a NaN.
    #[inline]
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let mut bits = bits & u128::MAX >> (128 - format.width());
        if format == FloatFormat::F80 {
            match (bits & F80_EXPONENT != 0, bits & F80_LEADING_BIT != 0) {
                (false, true) => bits |= 1 << 64,
                (true, false) => bits |= F80_EXPONENT,
                _ => {}
            }
        }
        Self { format, bits }
    }

    /// The value with the lowest bits of `bits`, as [`Float::from_bits`] reads them.
    pub fn from_int_bits(format: FloatFormat, bits: &ApInt) -> Self {
        Self::from_bits(format, u128::from(bits.word(1)) << 64 | u128::from(bits.word(0)))
    }

    /// The encoding.
    #[inline]
    pub fn bits(self) -> u128 {
        self.bits
    }

    /// The encoding, as an integer of the format's width.
    pub fn to_int_bits(self) -> ApInt {
        ApInt::from_u128(self.format.width(), self.bits)
    }

    /// The format.
    #[inline]
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// Zero of this sign, if the format has it.
    pub fn zero(format: FloatFormat, negative: bool) -> Option<Self> {
        let exists = if negative { format.has_negative_zero() } else { format.has_zero() };
        exists.then(|| Self::from_magnitude(format, negative, 0))
    }

    /// One.
    pub fn one(format: FloatFormat) -> Self {
        let field = i32::from(format.has_zero()) - format.min_exponent();
        Self::from_magnitude(format, false, (field as u128) << format.fraction_bits())
    }

    /// Infinity of this sign, if the format has it.
    pub fn infinity(format: FloatFormat, negative: bool) -> Option<Self> {
        let magnitude = format.largest_magnitude() + 1;
        format.has_infinity().then(|| Self::from_magnitude(format, negative, magnitude))
    }

    /// The default quiet NaN, if the format has a NaN.
    pub fn nan(format: FloatFormat) -> Option<Self> {
        Self::signed_nan(format, false)
    }

    /// The finite value of this sign that is farthest from zero, if the format has the sign.
    pub fn largest(format: FloatFormat, negative: bool) -> Option<Self> {
        (!negative || format.has_sign())
            .then(|| Self::from_magnitude(format, negative, format.largest_magnitude()))
    }

    /// Whether this is a NaN.
    #[inline]
    pub fn is_nan(self) -> bool {
        !self.is_finite() && !self.is_infinite()
    }

    /// Whether this is a signaling NaN.
    pub fn is_signaling(self) -> bool {
        self.is_nan() && self.quieted() != self
    }

    /// Whether this is an infinity.
    #[inline]
    pub fn is_infinite(self) -> bool {
        self.format.has_infinity()
            && self.magnitude() == self.format.largest_magnitude() + 1
            && (self.format != FloatFormat::F80 || self.bits & F80_LEADING_BIT != 0)
    }

    /// Whether this is neither an infinity nor a NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        match self.format.specials() {
            Specials::NanIsNegativeZero => self.bits != self.format.sign_bit(),
            _ => self.magnitude() <= self.format.largest_magnitude(),
        }
    }

    /// Whether this is a zero of either sign.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.magnitude() == 0 && self.format.has_zero() && self.is_finite()
    }

    /// Whether this is exactly one.
    pub fn is_one(self) -> bool {
        self == Self::one(self.format)
    }

    /// Whether this lies strictly between zero and the smallest normal value of its sign.
    pub fn is_subnormal(self) -> bool {
        (1..1 << self.format.fraction_bits()).contains(&self.magnitude())
    }

    /// Whether the sign bit is set, in zeros and NaNs too.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.bits & self.format.sign_bit() != 0
    }

    /// Flips the sign. `None` in a format without a sign.
    ///
    /// A format without negative zero keeps its zero and its NaN as they are.
    pub fn checked_neg(self) -> Option<Self> {
        self.format.has_sign().then(|| self.with_sign(!self.is_negative()))
    }

    /// Clears the sign.
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    /// Orders the numeric values: the zeros are equal, and a NaN gives `None`.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.common_format(other);
        let key = |value: Self| {
            let magnitude = value.magnitude() as i128;
            (!value.is_nan()).then_some(if value.is_negative() { -magnitude } else { magnitude })
        };
        Some(key(self)?.cmp(&key(other)?))
    }

    #[inline]
    #[track_caller]
    pub(super) fn common_format(self, other: Self) -> FloatFormat {
        assert!(self.format == other.format, "the floats have different formats");
        self.format
    }

    pub(super) fn with_sign(self, negative: bool) -> Self {
        if self.magnitude() == 0 && !self.format.has_negative_zero() {
            return self;
        }
        let sign = self.format.sign_bit();
        Self { bits: if negative { self.bits | sign } else { self.bits & !sign }, ..self }
    }

    pub(super) fn signed_nan(format: FloatFormat, negative: bool) -> Option<Self> {
        match format.specials() {
            Specials::Ieee => Self::infinity(format, negative).map(Self::quieted),
            Specials::NanIsAllOnes => {
                Some(Self::from_magnitude(format, negative, format.full_magnitude()))
            }
            Specials::NanIsNegativeZero => Some(Self { format, bits: format.sign_bit() }),
            Specials::FiniteOnly => None,
        }
    }

    /// The quiet form of a NaN.
    pub(super) fn quieted(self) -> Self {
        match self.format.specials() {
            Specials::Ieee => {
                Self { bits: self.bits | 1 << (self.format.fraction_bits() - 1), ..self }
            }
            _ => self,
        }
    }

    /// See [`FloatFormat::full_magnitude`].
    #[inline]
    pub(super) fn magnitude(self) -> u128 {
        if self.format == FloatFormat::F80 {
            (self.bits & F80_EXPONENT) >> 1 | self.bits & (F80_LEADING_BIT - 1)
        } else {
            self.bits & !self.format.sign_bit()
        }
    }

    /// Encodes a magnitude, dropping a sign that the format has no place for.
    #[inline]
    pub(super) fn from_magnitude(format: FloatFormat, negative: bool, magnitude: u128) -> Self {
        let mut bits = magnitude;
        if format == FloatFormat::F80 && magnitude >= F80_LEADING_BIT {
            bits = magnitude >> 63 << 64 | F80_LEADING_BIT | magnitude & (F80_LEADING_BIT - 1);
        }
        if negative && (magnitude != 0 || format.has_negative_zero()) {
            bits |= format.sign_bit();
        }
        Self { format, bits }
    }

    /// The stored part of the significand.
    #[inline]
    pub(super) fn fraction(self) -> u128 {
        self.bits & ((1 << self.format.fraction_bits()) - 1)
    }

    /// Decodes a value that is known to be finite.
    #[inline]
    pub(super) fn finite(self) -> Finite {
        let fraction_bits = self.format.fraction_bits();
        let field = (self.magnitude() >> fraction_bits) as i32;
        // Negative for zeros and subnormals.
        let binade = field - i32::from(self.format.has_zero());
        Finite {
            negative: self.is_negative(),
            significand: u128::from(binade >= 0) << fraction_bits | self.fraction(),
            exponent: self.format.min_exponent() + binade.max(0) - fraction_bits as i32,
        }
    }
}

impl From<f32> for Float {
    #[inline]
    fn from(value: f32) -> Self {
        Self { format: FloatFormat::F32, bits: value.to_bits().into() }
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(value: f64) -> Self {
        Self { format: FloatFormat::F64, bits: value.to_bits().into() }
    }
}

//! Rounding, and conversion between float formats and integers.

use num_bigint::BigUint;

use super::float::{F80_LEADING_BIT, Finite};
use super::float_format::Specials;
use super::{ApInt, Float, FloatFormat};

/// Which neighbour stands in for a value that a format cannot hold exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RoundingMode {
    /// The nearest one, and on a tie the one whose last bit is zero.
    #[default]
    NearestTiesToEven,
    /// The nearest one, and on a tie the one farther from zero.
    NearestTiesToAway,
    /// The one above.
    TowardPositive,
    /// The one below.
    TowardNegative,
    /// The one nearer to zero.
    TowardZero,
}

impl RoundingMode {
    /// Whether to step away from zero, given the `dropped` bits as a fraction of 2^128.
    #[inline]
    fn rounds_away(self, negative: bool, is_odd: bool, dropped: u128) -> bool {
        const HALF: u128 = 1 << 127;
        match self {
            Self::NearestTiesToEven => dropped > HALF - u128::from(is_odd),
            Self::NearestTiesToAway => dropped >= HALF,
            Self::TowardPositive => dropped != 0 && !negative,
            Self::TowardNegative => dropped != 0 && negative,
            Self::TowardZero => false,
        }
    }
}

/// Shifts right, and sets the lowest bit if any set bit falls off.
///
/// The result rounds as the exact value does, as long as rounding drops two bits or more.
#[inline]
pub(super) fn sticky_shift(value: u128, distance: u32) -> u128 {
    let kept = value.unbounded_shr(distance);
    kept | u128::from(kept.unbounded_shl(distance) != value)
}

impl Finite {
    /// The top 128 bits of `significand * 2^exponent`, with a sticky lowest bit.
    pub(super) fn from_big(negative: bool, significand: &BigUint, exponent: i32) -> Self {
        let excess = significand.bits().saturating_sub(128);
        let is_inexact = significand.trailing_zeros().is_some_and(|zeros| zeros < excess);
        Self {
            negative,
            significand: big_to_u128(&(significand >> excess)) | u128::from(is_inexact),
            exponent: exponent + excess as i32,
        }
    }

    /// The value in `format` and whether it differs. `None` if the format lacks the sign.
    #[inline]
    pub(super) fn round(self, format: FloatFormat, mode: RoundingMode) -> Option<(Float, bool)> {
        let Self { negative, significand, exponent } = self;
        if significand == 0 {
            let is_exact = Float::zero(format, negative).is_some();
            return Some((Float::from_magnitude(format, negative, 0), !is_exact));
        }
        if negative && !format.has_sign() {
            return None;
        }
        // No format spans more binades than this, and the cap keeps the magnitude within `u128`.
        const BINADE_LIMIT: i32 = 1 << 15;
        let spare_bits = significand.leading_zeros();
        let binade = exponent + (127 - spare_bits as i32) - format.min_exponent();
        let aligned = sticky_shift(significand << spare_bits, (-binade).max(0) as u32);
        let kept = aligned >> (128 - format.precision());
        let dropped = aligned << format.precision();
        let kept = kept + u128::from(mode.rounds_away(negative, kept & 1 != 0, dropped));
        // The leading bit of `kept`, and any carry out of it, add to the exponent field.
        let magnitude = ((binade.clamp(0, BINADE_LIMIT) as u128) << format.fraction_bits()) + kept;
        let magnitude = magnitude.saturating_sub(u128::from(!format.has_zero()));
        if magnitude <= format.largest_magnitude() {
            return Some((Float::from_magnitude(format, negative, magnitude), dropped != 0));
        }
        let beyond = Float::infinity_or_nan(format, negative)
            .filter(|_| mode.rounds_away(negative, true, u128::MAX));
        Some((beyond.or_else(|| Float::largest(format, negative))?, true))
    }

    #[inline]
    pub(super) fn round_to_nearest(self, format: FloatFormat) -> Option<Float> {
        self.round(format, RoundingMode::NearestTiesToEven).map(|(value, _)| value)
    }
}

/// The lowest 128 bits.
pub(super) fn big_to_u128(value: &BigUint) -> u128 {
    let mut words = value.iter_u64_digits().map(u128::from);
    words.next().unwrap_or(0) | words.next().unwrap_or(0) << 64
}

impl Float {
    /// The nearest value in `format`, with the special cases of [`Float::convert`].
    #[inline]
    pub fn from_f64(format: FloatFormat, value: f64) -> Option<Self> {
        match format {
            FloatFormat::F64 => Some(value.into()),
            FloatFormat::F32 if !value.is_nan() => Some((value as f32).into()),
            _ => Self::narrow_normal(format, value)
                .or_else(|| Self::from_f64_in_software(format, value)),
        }
    }

    /// Rounds with one addition, where the result is a normal number of a narrower signed format.
    #[inline]
    fn narrow_normal(format: FloatFormat, value: f64) -> Option<Self> {
        if format.width() >= 64 || !format.has_sign() {
            return None;
        }
        let smallest_normal = ((format.min_exponent() + 1023) as u64) << 52;
        let excess = value.abs().to_bits().checked_sub(smallest_normal)?;
        let dropped = 52 - format.fraction_bits();
        let rounded = (excess + (1 << (dropped - 1)) - 1 + (excess >> dropped & 1)) >> dropped;
        let magnitude = u128::from(rounded + (1 << format.fraction_bits()));
        let sign = u128::from(value.to_bits() >> 63 << (format.width() - 1));
        (magnitude <= format.largest_magnitude()).then(|| Self::from_bits(format, sign | magnitude))
    }

    fn from_f64_in_software(format: FloatFormat, value: f64) -> Option<Self> {
        if value.is_finite() {
            return Self::from(value).finite().round_to_nearest(format);
        }
        Self::from(value).convert(format, RoundingMode::default()).map(|(value, _)| value)
    }

    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.format() {
            FloatFormat::F64 => f64::from_bits(self.bits() as u64),
            FloatFormat::F32 if self.is_finite() => f32::from_bits(self.bits() as u32).into(),
            _ => self
                .convert(FloatFormat::F64, RoundingMode::default())
                .map_or(f64::NAN, |(value, _)| f64::from_bits(value.bits() as u64)),
        }
    }

    /// The value in `format`, and whether information was lost.
    ///
    /// A format without infinity overflows to NaN, or to its largest value if it has no NaN
    /// either. A format without zero takes its smallest value instead. A NaN becomes quiet and
    /// keeps the top of its payload.
    ///
    /// `None` for an infinity or a NaN in a format that has neither, and for a negative number in
    /// a format without a sign.
    pub fn convert(self, format: FloatFormat, mode: RoundingMode) -> Option<(Self, bool)> {
        if format == self.format() {
            Some((self, false))
        } else if self.is_finite() {
            self.finite().round(format, mode)
        } else if self.is_infinite() {
            Some((Self::infinity_or_nan(format, self.is_negative())?, !format.has_infinity()))
        } else {
            self.convert_nan(format)
        }
    }

    fn convert_nan(self, format: FloatFormat) -> Option<(Self, bool)> {
        let source = self.format();
        if !format.has_infinity() {
            return Some((Self::signed_nan(format, self.is_negative())?, source.has_infinity()));
        }
        let negative = self.is_negative() && source.specials() != Specials::NanIsNegativeZero;
        let payload = self.fraction().unbounded_shl(128 - source.fraction_bits());
        let kept = payload >> (128 - format.fraction_bits());
        let is_unusual_f80 = source == FloatFormat::F80
            && (self.bits() & F80_LEADING_BIT == 0 || self.is_signaling());
        let cuts_payload = source.has_infinity() && payload << format.fraction_bits() != 0;
        let nan = Self::signed_nan(format, negative)?;
        Some((Self::from_bits(format, nan.bits() | kept), cuts_payload || is_unusual_f80))
    }

    pub(super) fn infinity_or_nan(format: FloatFormat, negative: bool) -> Option<Self> {
        Self::infinity(format, negative).or_else(|| Self::signed_nan(format, negative))
    }

    /// The nearest value to an unsigned integer, with the special cases of [`Float::convert`].
    pub fn from_unsigned(format: FloatFormat, value: &ApInt) -> Option<Self> {
        Self::from_integer(format, false, value)
    }

    /// The nearest value to a signed integer, with the special cases of [`Float::convert`].
    pub fn from_signed(format: FloatFormat, value: &ApInt) -> Option<Self> {
        Self::from_integer(format, value.is_negative(), &value.abs())
    }

    fn from_integer(format: FloatFormat, negative: bool, magnitude: &ApInt) -> Option<Self> {
        let exact = match magnitude.to_u128() {
            Some(significand) => Finite { negative, significand, exponent: 0 },
            None => Finite::from_big(negative, &magnitude.to_big_unsigned(), 0),
        };
        exact.round_to_nearest(format)
    }

    /// Rounds toward zero to an unsigned integer. `None` for NaN or a result out of range.
    pub fn to_unsigned(self, width: u32) -> Option<ApInt> {
        self.whole_magnitude(width).filter(|whole| !self.is_negative() || whole.is_zero())
    }

    /// Rounds toward zero to a signed integer. `None` for NaN or a result out of range.
    pub fn to_signed(self, width: u32) -> Option<ApInt> {
        let magnitude = self.whole_magnitude(width)?;
        let whole = if self.is_negative() { -&magnitude } else { magnitude };
        (whole.is_zero() || whole.is_negative() == self.is_negative()).then_some(whole)
    }

    /// The absolute value without its fraction, if that fits in `width` bits.
    fn whole_magnitude(self, width: u32) -> Option<ApInt> {
        let Finite { significand, exponent, .. } = self.is_finite().then(|| self.finite())?;
        let whole = significand.unbounded_shr((-exponent).max(0) as u32);
        if whole == 0 {
            return Some(ApInt::zero(width));
        }
        let scale = exponent.max(0) as u32;
        if whole.ilog2() + scale >= width {
            return None;
        }
        ApInt::from_u128(width, whole).checked_shl(&ApInt::from_u64(32, scale.into()))
    }
}

//! Reading decimal float literals.

use std::error::Error;
use std::fmt;

use num_bigint::BigUint;

use super::float::Finite;
use super::int_text::{big_from_decimal, without_leading_zeros};
use super::{Float, FloatFormat};

/// Why [`Float::parse_decimal`] refused a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseFloatError {
    /// The text is not a decimal number.
    Malformed,
    /// The number is negative, and the format has no sign.
    Negative(FloatFormat),
    /// The number overflows an `f64`, and the format has neither infinity nor NaN.
    TooLarge(FloatFormat),
}

impl fmt::Display for ParseFloatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => formatter.write_str("malformed floating point literal"),
            Self::Negative(format) => write!(formatter, "'{format}' cannot hold a negative value"),
            Self::TooLarge(format) => {
                write!(formatter, "floating point value too large for '{format}'")
            }
        }
    }
}

impl Error for ParseFloatError {}

/// The standard parser caps the exponent, which only a far longer text could make up for.
const LONGEST_STANDARD_LITERAL: usize = 4096;

/// No value halfway between two floats has this many significant digits.
const DECISIVE_DIGITS: usize = 12_000;

/// Every format overflows above this power of ten, and underflows below its reciprocal.
const DECIMAL_RANGE: i64 = 5000;

impl Float {
    /// Reads a literal of the form `digits[.digits][e[+-]digits]`, negated if `negative`.
    ///
    /// As in MLIR, the number is rounded to an `f64` and then as [`Float::convert`] rounds it,
    /// except that `f80` and `f128` are rounded once, from the exact number.
    #[inline]
    pub fn parse_decimal(
        format: FloatFormat,
        text: &str,
        negative: bool,
    ) -> Result<Self, ParseFloatError> {
        if !text.as_bytes().first().is_some_and(u8::is_ascii_digit) {
            return Err(ParseFloatError::Malformed);
        }
        if format.width() > 64 {
            return parse_exactly(format, text, negative);
        }
        let magnitude: f64 = if text.len() <= LONGEST_STANDARD_LITERAL {
            text.parse().map_err(|_| ParseFloatError::Malformed)?
        } else {
            parse_exactly(FloatFormat::F64, text, false)?.to_f64()
        };
        Self::from_f64(format, if negative { -magnitude } else { magnitude }).ok_or_else(|| {
            if format.has_sign() {
                ParseFloatError::TooLarge(format)
            } else {
                ParseFloatError::Negative(format)
            }
        })
    }
}

fn parse_exactly(
    format: FloatFormat,
    text: &str,
    negative: bool,
) -> Result<Float, ParseFloatError> {
    let (digits, exponent) = split_literal(text).ok_or(ParseFloatError::Malformed)?;
    let exact = binary_from_decimal(negative, without_leading_zeros(&digits), exponent);
    exact.round_to_nearest(format).ok_or(ParseFloatError::Negative(format))
}

/// The digits without their point, and the power of ten of the last one.
fn split_literal(text: &str) -> Option<(Vec<u8>, i64)> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole.as_bytes(), fraction.as_bytes()].concat();
    let exponent_digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent).as_bytes();
    if exponent_digits.is_empty() || !digits.iter().chain(exponent_digits).all(u8::is_ascii_digit) {
        return None;
    }
    let size = exponent_digits
        .iter()
        .fold(0, |size, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 56));
    let power = if exponent.starts_with('-') { -size } else { size };
    Some((digits, power - fraction.len() as i64))
}

/// A binary number that rounds as `digits * 10^exponent` does. The first digit is not zero.
fn binary_from_decimal(negative: bool, digits: &[u8], exponent: i64) -> Finite {
    let order = exponent + digits.len() as i64;
    if digits.is_empty() || order.abs() > DECIMAL_RANGE {
        let exponent = (order.signum() * DECIMAL_RANGE * 4) as i32;
        return Finite { negative, significand: u128::from(!digits.is_empty()), exponent };
    }
    let (decisive, rest) = digits.split_at(digits.len().min(DECISIVE_DIGITS));
    let mut number = big_from_decimal(decisive);
    let mut exponent = (order - decisive.len() as i64) as i32;
    if !without_leading_zeros(rest).is_empty() {
        number = number * 10u32 + 1u32;
        exponent -= 1;
    }
    let fives = BigUint::from(5u32).pow(exponent.unsigned_abs());
    if exponent >= 0 {
        return Finite::from_big(negative, &(number * fives), exponent);
    }
    let scale = (fives.bits() + 128).saturating_sub(number.bits());
    let dividend = number << scale;
    let quotient = &dividend / &fives;
    let is_inexact = &quotient * fives != dividend;
    let mut binary = Finite::from_big(negative, &quotient, exponent - scale as i32);
    binary.significand |= u128::from(is_inexact);
    binary
}

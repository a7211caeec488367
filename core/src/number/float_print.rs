//! Printing floats as MLIR does.
//!
//! MLIR's digits are not correctly rounded. It writes the value as an integer times a power of
//! ten, cuts off as many digits as the integer's bit length shows to be surplus, and rounds what
//! is left half up. When the cut leaves no extra digit, the result is a truncation.

use std::fmt;

use num_bigint::BigUint;

use super::estimate::Estimate;
use super::float::Finite;
use super::float_convert::big_to_u128;
use super::{Float, FloatFormat};

/// The form in which [`Float::write`] wrote a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSpelling {
    /// A decimal literal with a point, which [`Float::parse_decimal`] reads back after its sign.
    Decimal,
    /// `0x` and the bits. It looks like an integer, so it always needs its type beside it.
    Hex,
}

/// The significant digits of the short form.
const SHORT_DIGITS: u32 = 6;

/// The most zeros that the long form pads with before it turns to an exponent.
const MAX_PADDING: i32 = 3;

impl Float {
    /// Appends the value as MLIR prints it in a float attribute, without the type.
    ///
    /// That is six digits and an exponent if they read back the same, else the format's full
    /// number of digits if they include a point, else the bits in hexadecimal.
    pub fn write(&self, out: &mut Vec<u8>) -> FloatSpelling {
        let start = out.len();
        if self.is_finite() && self.write_decimal(out) {
            return FloatSpelling::Decimal;
        }
        out.truncate(start);
        out.extend_from_slice(b"0x");
        let bits = self.bits();
        let nibbles = (0..=bits.max(1).ilog2() / 4).rev();
        out.extend(nibbles.map(|index| b"0123456789ABCDEF"[(bits >> (index * 4)) as usize & 15]));
        FloatSpelling::Hex
    }

    /// Returns false if the value has no decimal spelling.
    fn write_decimal(self, out: &mut Vec<u8>) -> bool {
        let value = self.finite();
        if value.negative {
            out.push(b'-');
        }
        if value.significand == 0 {
            out.extend_from_slice(b"0.000000e+00");
            return true;
        }
        let expansion = Expansion::new(value, self.format());
        let short = expansion.to_digits(SHORT_DIGITS);
        if short.reads_as(self.abs()) {
            short.write_short(out);
            return true;
        }
        let count = 2 + digits_within(self.format().precision());
        expansion.to_digits(count).write_long(count as i32, out)
    }
}

/// Shows what [`Float::write`] writes.
impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        formatter.write_str(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self} : {}", self.format())
    }
}

/// MLIR's estimate of the decimal digits that fit in `bits`, with 196/59 for log2(10).
fn digits_within(bits: u32) -> u32 {
    bits * 59 / 196
}

/// The positive value `odd * 2^exponent`, seen as an integer times `10^min(exponent, 0)`.
struct Expansion {
    odd: u128,
    exponent: i32,
    /// The bit length of that integer.
    bits: u32,
    /// `odd`, in the formats that the table of powers covers.
    narrow: Option<u64>,
}

impl Expansion {
    #[inline]
    fn new(value: Finite, format: FloatFormat) -> Self {
        let zeros = value.significand.trailing_zeros();
        let (odd, exponent) = (value.significand >> zeros, value.exponent + zeros as i32);
        let narrow = (format.width() <= 64).then_some(odd as u64);
        let bits = if exponent >= 0 {
            odd.ilog2() + 1 + exponent as u32
        } else {
            narrow
                .and_then(|odd| Estimate::new(odd, -exponent).bit_length())
                .unwrap_or_else(|| (big_power_of_five(exponent) * odd).bits() as u32)
        };
        Self { odd, exponent, bits, narrow }
    }

    /// The value in at most `count` significant digits.
    #[inline]
    fn to_digits(&self, count: u32) -> Decimal {
        let surplus = digits_within(self.bits.saturating_sub((count * 196).div_ceil(59)));
        let exponent = self.exponent.min(0) + surplus as i32;
        let mut decimal = Decimal { digits: self.divided_by_power_of_ten(exponent), exponent };
        let limit = POWERS_OF_TEN[count as usize];
        let mut last_dropped = 0;
        while decimal.digits >= limit {
            last_dropped = decimal.drop_digit();
        }
        decimal.digits += u128::from(last_dropped >= 5);
        decimal
    }

    /// The value over `10^power`, rounded down.
    #[inline]
    fn divided_by_power_of_ten(&self, power: i32) -> u128 {
        let twos = self.exponent - power;
        match self.narrow.and_then(|odd| Estimate::new(odd, -power).floor(twos)) {
            Some(quotient) => quotient.into(),
            None => self.divided_exactly(power, twos),
        }
    }

    #[cold]
    fn divided_exactly(&self, power: i32, twos: i32) -> u128 {
        // The estimate cannot settle round numbers such as 1e10, which are common.
        if let (Ok(power), Ok(twos)) = (u32::try_from(power), u32::try_from(twos))
            && let Some(fives) = 5u128.checked_pow(power)
            && twos <= self.odd.leading_zeros()
        {
            return (self.odd << twos) / fives;
        }
        let (number, fives) = (BigUint::from(self.odd) << twos.max(0), big_power_of_five(power));
        let scaled = if power < 0 { number * fives } else { number / fives };
        big_to_u128(&(scaled >> (-twos).max(0)))
    }
}

fn big_power_of_five(power: i32) -> BigUint {
    BigUint::from(5u32).pow(power.unsigned_abs())
}

/// The positive number `digits * 10^exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    /// Removes and returns the last digit.
    #[inline]
    fn drop_digit(&mut self) -> u8 {
        let rest =
            u64::try_from(self.digits).map_or_else(|_| self.digits / 10, |d| (d / 10).into());
        let last = self.digits - rest * 10;
        *self = Self { digits: rest, exponent: self.exponent + 1 };
        last as u8
    }

    /// The digits without trailing zeros, and the power of ten of the first.
    #[inline]
    fn spell(self, buffer: &mut itoa::Buffer) -> (&[u8], i32) {
        let text = match u64::try_from(self.digits) {
            Ok(digits) => buffer.format(digits),
            Err(_) => buffer.format(self.digits),
        };
        let text = text.as_bytes();
        let last = text.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
        (&text[..=last], self.exponent + text.len() as i32 - 1)
    }

    /// Whether these digits of the short form parse to `value`.
    #[inline]
    fn reads_as(self, value: Float) -> bool {
        let format = value.format();
        if format.width() < 32 {
            // Six digits tell apart any two values of so few bits.
            return true;
        }
        // Both operands are exact doubles, so one operation gives the correctly rounded result.
        if format.width() <= 64
            && let Some(scale) = EXACT_DOUBLE_POWERS.get(self.exponent.unsigned_abs() as usize)
        {
            let digits = f64::from(self.digits as u32);
            let double = if self.exponent < 0 { digits / scale } else { digits * scale };
            return Float::from_f64(format, double) == Some(value);
        }
        let mut text = smallvec::SmallVec::<[u8; 16]>::new();
        text.extend_from_slice(itoa::Buffer::new().format(self.digits as u32).as_bytes());
        text.push(b'e');
        text.extend_from_slice(itoa::Buffer::new().format(self.exponent).as_bytes());
        str::from_utf8(&text)
            .is_ok_and(|text| Float::parse_decimal(format, text, false) == Ok(value))
    }

    /// Writes the form `1.250000e-01`.
    #[inline]
    fn write_short(self, out: &mut Vec<u8>) {
        let (mut digits, mut order) = (self.digits as u32, self.exponent + SHORT_DIGITS as i32);
        while digits < 10u32.pow(SHORT_DIGITS) {
            digits *= 10;
            order -= 1;
        }
        let mut text = *b"0.000000e+00";
        for place in [7, 6, 5, 4, 3, 2, 0] {
            text[place] += (digits % 10) as u8;
            digits /= 10;
        }
        if order < 0 {
            text[9] = b'-';
        }
        let size = order.unsigned_abs();
        if size < 100 {
            text[10] += (size / 10) as u8;
            text[11] += (size % 10) as u8;
            out.extend_from_slice(&text);
        } else {
            out.extend_from_slice(&text[..10]);
            out.extend_from_slice(itoa::Buffer::new().format(size).as_bytes());
        }
    }

    /// Writes the form `12.5`, `0.00125` or `1.25E-7`. Returns false for a number that would be
    /// written as an integer of at most `count` digits.
    #[inline]
    fn write_long(self, count: i32, out: &mut Vec<u8>) -> bool {
        let mut buffer = itoa::Buffer::new();
        let (digits, order) = self.spell(&mut buffer);
        let trailing_zeros = order + 1 - digits.len() as i32;
        let is_whole = trailing_zeros >= 0;
        if order < -MAX_PADDING || is_whole && (trailing_zeros > MAX_PADDING || order >= count) {
            out.extend_from_slice(&[digits[0], b'.']);
            out.extend_from_slice(if digits.len() > 1 { &digits[1..] } else { b"0" });
            out.extend_from_slice(if order < 0 { b"E-" } else { b"E+" });
            out.extend_from_slice(itoa::Buffer::new().format(order.unsigned_abs()).as_bytes());
        } else if is_whole {
            return false;
        } else if order < 0 {
            out.extend_from_slice(&b"0.00"[..(1 - order) as usize]);
            out.extend_from_slice(digits);
        } else {
            let (whole, fraction) = digits.split_at(order as usize + 1);
            out.extend_from_slice(whole);
            out.push(b'.');
            out.extend_from_slice(fraction);
        }
        true
    }
}

static POWERS_OF_TEN: [u128; 37] = {
    let mut powers = [1; 37];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

static EXACT_DOUBLE_POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

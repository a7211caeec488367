//! Reading and writing the digits of [`ApInt`].

use std::fmt;

use num_bigint::BigUint;

use super::ApInt;

/// The most decimal digits that always fit in a `u64`.
const DIGITS_PER_WORD: usize = 19;

impl ApInt {
    /// Reads decimal digits, with no sign, as an unsigned value of `width` bits.
    ///
    /// `None` if there are no digits, a byte is not a digit or the value does not fit. Digits that
    /// are too many for the width are refused without being converted.
    #[inline]
    pub fn from_decimal(width: u32, digits: &[u8]) -> Option<Self> {
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        if digits.len() > DIGITS_PER_WORD {
            return Self::from_long_decimal(width, without_leading_zeros(digits));
        }
        let value = decimal_word(digits);
        (value.unbounded_shr(width) == 0).then(|| Self::from_u64(width, value))
    }

    fn from_long_decimal(width: u32, digits: &[u8]) -> Option<Self> {
        // 0.30103 is just above log10(2).
        if digits.len() as u64 > u64::from(width) * 30_103 / 100_000 + 1 {
            return None;
        }
        if digits.len() <= 2 * DIGITS_PER_WORD {
            let value = digits.iter().fold(0, |sum, digit| sum * 10 + u128::from(digit - b'0'));
            return (value.unbounded_shr(width) == 0).then(|| Self::from_u128(width, value));
        }
        let value = big_from_decimal(digits);
        (value.bits() <= width.into()).then(|| Self::from_big_unsigned(width, &value))
    }

    /// Reads hexadecimal digits of either case, with no `0x`, as an unsigned value of `width` bits.
    ///
    /// `None` if there are no digits, a byte is not a digit or the value does not fit.
    pub fn from_hex(width: u32, digits: &[u8]) -> Option<Self> {
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        let value = |&digit: &u8| u64::from(char::from(digit).to_digit(16).unwrap_or(0));
        let digits = without_leading_zeros(digits);
        if let [first, rest @ ..] = digits
            && rest.len() as u64 * 4 + u64::from(value(first).ilog2()) >= width.into()
        {
            return None;
        }
        let mut chunks = digits.rchunks(16);
        Some(Self::from_fn(width, |_| {
            chunks.next().unwrap_or_default().iter().fold(0, |word, digit| word << 4 | value(digit))
        }))
    }

    /// Appends the unsigned value in decimal.
    #[inline]
    pub fn write_unsigned(&self, out: &mut Vec<u8>) {
        match self.to_u64() {
            Some(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            None => self.write_wide(out),
        }
    }

    /// Appends the signed value in decimal.
    #[inline]
    pub fn write_signed(&self, out: &mut Vec<u8>) {
        if let Some(value) = self.to_i64() {
            return out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
        }
        if self.is_negative() {
            out.push(b'-');
        }
        self.abs().write_wide(out);
    }

    fn write_wide(&self, out: &mut Vec<u8>) {
        match self.to_u128() {
            Some(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            None => out.extend_from_slice(self.to_big_unsigned().to_str_radix(10).as_bytes()),
        }
    }
}

/// Shows the signed value and the width, as in `-1 : i8`.
impl fmt::Debug for ApInt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} : i{}", self.to_big_signed(), self.width())
    }
}

pub(super) fn without_leading_zeros(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}

#[inline]
fn decimal_word(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'))
}

/// Joins neighbouring groups of digits in rounds, so the time is that of a few large products.
pub(super) fn big_from_decimal(digits: &[u8]) -> BigUint {
    let mut groups: Vec<BigUint> =
        digits.rchunks(DIGITS_PER_WORD).map(|chunk| decimal_word(chunk).into()).collect();
    let mut scale = BigUint::from(10u64.pow(DIGITS_PER_WORD as u32));
    while groups.len() > 1 {
        let join =
            |pair: &[BigUint]| pair.iter().rfold(BigUint::ZERO, |high, low| high * &scale + low);
        groups = groups.chunks(2).map(join).collect();
        if groups.len() > 1 {
            scale = &scale * &scale;
        }
    }
    groups.pop().unwrap_or_default()
}

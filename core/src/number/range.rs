//! Sets of integers, as a range of unsigned numbers together with one of signed numbers.

use std::fmt;
use std::ops::RangeInclusive;

/// What is known of an integer of 1 to 64 bits: bounds on it as an unsigned number, and as a signed one.
///
/// Each operation gives a range that holds every result for the members of its operands, where the
/// result is defined. Arithmetic wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntRange {
    width: u32,
    unsigned: (u64, u64),
    signed: (i64, i64),
}

fn extend_sign(width: u32, bits: u64) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

impl IntRange {
    /// Every integer of this width.
    ///
    /// # Panics
    /// Unless the width is from 1 to 64.
    pub fn full(width: u32) -> Self {
        assert!((1..=64).contains(&width), "a range has 1 to 64 bits");
        let max = u64::MAX >> (64 - width);
        Self { width, unsigned: (0, max), signed: (!(max >> 1) as i64, (max >> 1) as i64) }
    }

    /// The one integer that has the low `width` of these bits.
    pub fn constant(width: u32, bits: u64) -> Self {
        Self::from_exact(width, bits.into()..=bits.into())
    }

    /// The integers that these numbers become when they are cut to `width` bits.
    pub fn from_exact(width: u32, numbers: RangeInclusive<i128>) -> Self {
        let (full, (low, high)) = (Self::full(width), numbers.into_inner());
        let mask = full.unsigned.1;
        if high.checked_sub(low).is_none_or(|distance| distance > mask.into()) {
            return full;
        }
        let unsigned = (low as u64 & mask, high as u64 & mask);
        let signed = (extend_sign(width, unsigned.0), extend_sign(width, unsigned.1));
        Self {
            width,
            unsigned: if unsigned.0 <= unsigned.1 { unsigned } else { full.unsigned },
            signed: if signed.0 <= signed.1 { signed } else { full.signed },
        }
    }

    /// The number of bits.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The bounds as unsigned numbers.
    pub fn unsigned(self) -> RangeInclusive<u64> {
        self.unsigned.0..=self.unsigned.1
    }

    /// The bounds as signed numbers.
    pub fn signed(self) -> RangeInclusive<i64> {
        self.signed.0..=self.signed.1
    }

    /// Whether it says nothing.
    pub fn is_full(self) -> bool {
        self == Self::full(self.width)
    }

    /// The bits of its member, if it has just one.
    pub fn as_constant(self) -> Option<u64> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0)
    }

    /// Whether the integer with these bits is a member.
    pub fn contains(self, bits: u64) -> bool {
        self.unsigned().contains(&bits) && self.signed().contains(&extend_sign(self.width, bits))
    }

    /// The smallest range that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            unsigned: (
                self.unsigned.0.min(other.unsigned.0),
                self.unsigned.1.max(other.unsigned.1),
            ),
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
            ..self
        }
    }

    /// What both say. If they have no member in common, nothing is defined, and any answer will do.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        let unsigned =
            (self.unsigned.0.max(other.unsigned.0), self.unsigned.1.min(other.unsigned.1));
        let signed = (self.signed.0.max(other.signed.0), self.signed.1.min(other.signed.1));
        if unsigned.0 <= unsigned.1 && signed.0 <= signed.1 {
            Self { unsigned, signed, ..self }
        } else {
            self
        }
    }

    /// `next`, with each bound that has moved from this range's put at its extreme.
    #[must_use]
    pub fn widened_to(self, next: Self) -> Self {
        fn widen<T: PartialEq>(old: (T, T), new: (T, T), full: (T, T)) -> (T, T) {
            (
                if old.0 == new.0 { new.0 } else { full.0 },
                if old.1 == new.1 { new.1 } else { full.1 },
            )
        }
        let full = Self::full(self.width);
        let unsigned = widen(self.unsigned, next.unsigned, full.unsigned);
        Self { unsigned, signed: widen(self.signed, next.signed, full.signed), ..self }
    }

    fn bounds(self, is_signed: bool) -> [i128; 2] {
        match is_signed {
            true => [self.signed.0.into(), self.signed.1.into()],
            false => [self.unsigned.0.into(), self.unsigned.1.into()],
        }
    }

    /// For a function that is monotonic in each operand, and so has its extremes at the bounds.
    fn at_corners(
        self,
        lhs: [i128; 2],
        rhs: [i128; 2],
        apply: impl Fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let mut corners = lhs.into_iter().flat_map(|lhs| rhs.map(|rhs| apply(lhs, rhs)));
        let extremes = corners.try_fold((i128::MAX, i128::MIN), |(low, high), corner| {
            Some((low.min(corner?), high.max(corner?)))
        });
        extremes
            .map_or(Self::full(self.width), |(low, high)| Self::from_exact(self.width, low..=high))
    }

    fn either_way(self, other: Self, apply: fn(i128, i128) -> Option<i128>) -> Self {
        let [unsigned, signed] =
            [false, true].map(|it| self.at_corners(self.bounds(it), other.bounds(it), apply));
        unsigned.intersection(signed)
    }

    /// Of the sums.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        self.either_way(other, i128::checked_add)
    }

    /// Of the differences.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        self.either_way(other, i128::checked_sub)
    }

    /// Of the products.
    #[must_use]
    pub fn times(self, other: Self) -> Self {
        self.either_way(other, i128::checked_mul)
    }

    /// Of the quotients, rounded towards zero.
    #[must_use]
    pub fn quotient(self, divisor: Self, is_signed: bool) -> Self {
        match divisor.bounds(is_signed) {
            [low, high] if low < 0 && high >= 0 => Self::full(self.width),
            [0, high] => {
                self.at_corners(self.bounds(is_signed), [1, high.max(1)], i128::checked_div)
            }
            bounds => self.at_corners(self.bounds(is_signed), bounds, i128::checked_div),
        }
    }

    /// Of the remainders, which have the sign of the dividend.
    #[must_use]
    pub fn remainder(self, divisor: Self, is_signed: bool) -> Self {
        let ([low, high], [least, most]) = (self.bounds(is_signed), divisor.bounds(is_signed));
        let largest = (least.abs().max(most.abs()) - 1).max(0);
        match least > 0 && low.abs().max(high.abs()) < least {
            true => self,
            false => Self::from_exact(self.width, low.clamp(-largest, 0)..=high.clamp(0, largest)),
        }
    }

    /// Of the smaller of the two.
    #[must_use]
    pub fn least(self, other: Self, is_signed: bool) -> Self {
        self.at_corners(self.bounds(is_signed), other.bounds(is_signed), |a, b| Some(a.min(b)))
    }

    /// Of the larger of the two.
    #[must_use]
    pub fn greatest(self, other: Self, is_signed: bool) -> Self {
        self.at_corners(self.bounds(is_signed), other.bounds(is_signed), |a, b| Some(a.max(b)))
    }

    /// The bits that all members have set, and those that some may.
    fn bits(self) -> (u64, u64) {
        let varying =
            u64::MAX.checked_shr((self.unsigned.0 ^ self.unsigned.1).leading_zeros()).unwrap_or(0);
        (self.unsigned.0 & !varying, self.unsigned.1 | varying)
    }

    fn between(self, low: u64, high: u64) -> Self {
        Self::from_exact(self.width, low.into()..=high.into())
    }

    /// Of the bitwise ands.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let (a, b) = (self.bits(), other.bits());
        self.between(a.0 & b.0, (a.1 & b.1).min(self.unsigned.1).min(other.unsigned.1))
    }

    /// Of the bitwise ors.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let (a, b) = (self.bits(), other.bits());
        self.between((a.0 | b.0).max(self.unsigned.0).max(other.unsigned.0), a.1 | b.1)
    }

    /// Of the bitwise exclusive ors.
    #[must_use]
    pub fn xor(self, other: Self) -> Self {
        let (a, b) = (self.bits(), other.bits());
        let varying = (a.0 ^ a.1) | (b.0 ^ b.1);
        self.between((a.0 ^ b.0) & !varying, (a.0 ^ b.0) | varying)
    }

    /// The amounts by which a shift is defined.
    fn shift_amounts(self, amount: Self) -> [i128; 2] {
        amount.bounds(false).map(|bits| bits.min(i128::from(self.width) - 1))
    }

    /// Of the left shifts by less than the width.
    #[must_use]
    pub fn shifted_left(self, amount: Self) -> Self {
        let shift = |value: i128, bits: i128| value.checked_mul(1 << bits);
        let [a, b] = [false, true]
            .map(|it| self.at_corners(self.bounds(it), self.shift_amounts(amount), shift));
        a.intersection(b)
    }

    /// Of the right shifts by less than the width.
    #[must_use]
    pub fn shifted_right(self, amount: Self, is_signed: bool) -> Self {
        self.at_corners(self.bounds(is_signed), self.shift_amounts(amount), |value, bits| {
            Some(value >> bits)
        })
    }

    /// Of its members when they are extended or truncated to `width` bits.
    #[must_use]
    pub fn resized(self, width: u32, is_signed: bool) -> Self {
        let resize = |is_signed| {
            let [low, high] = self.bounds(is_signed);
            Self::from_exact(width, low..=high)
        };
        if width > self.width {
            resize(is_signed)
        } else {
            resize(false).intersection(resize(true))
        }
    }

    /// Whether each of its members is less than each of `other`'s, or none is, if either is so.
    pub fn is_less(self, other: Self, is_signed: bool) -> Option<bool> {
        let ([low, high], [least, most]) = (self.bounds(is_signed), other.bounds(is_signed));
        (high < least || low >= most).then_some(high < least)
    }

    /// Whether its members and `other`'s are always equal, or never, if either is so.
    pub fn is_equal(self, other: Self) -> Option<bool> {
        let is_apart = |a: Self, b| [false, true].iter().any(|&it| a.is_less(b, it) == Some(true));
        let constants = self.as_constant().zip(other.as_constant()).map(|(a, b)| a == b);
        constants.or((is_apart(self, other) || is_apart(other, self)).then_some(false))
    }

    /// Of a truth value that may be known.
    pub fn from_bool(known: Option<bool>) -> Self {
        known.map_or(Self::full(1), |known| Self::constant(1, known.into()))
    }
}

/// The tighter of its two views: `0..=9`, `-4..=4`.
impl fmt::Display for IntRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([a, b], [c, d]) = (self.bounds(false), self.bounds(true));
        if self.width > 1 && d - c <= b - a {
            write!(f, "{c}..={d}")
        } else {
            write!(f, "{a}..={b}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ranges of 3 bits: all that one view gives, so that every corner case occurs.
    fn ranges() -> impl Iterator<Item = IntRange> + Clone {
        (-4..8).flat_map(|low| {
            (low..8.min(low + 8)).map(move |high| IntRange::from_exact(3, low..=high))
        })
    }

    fn members(range: IntRange) -> impl Iterator<Item = (i64, i64)> + Clone {
        (0..8)
            .filter(move |&bits| range.contains(bits))
            .map(|bits| (bits as i64, extend_sign(3, bits)))
    }

    #[test]
    fn each_operation_holds_every_result() {
        for (a, b) in ranges().flat_map(|a| ranges().map(move |b| (a, b))) {
            for ((x, sx), (y, sy)) in members(a).flat_map(|x| members(b).map(move |y| (x, y))) {
                let shift = (y < 3).then_some(y);
                let results = [
                    (a.plus(b), Some(x + y)),
                    (a.minus(b), Some(x - y)),
                    (a.times(b), Some(x * y)),
                    (a.quotient(b, false), x.checked_div(y)),
                    (a.quotient(b, true), sx.checked_div(sy)),
                    (a.remainder(b, false), x.checked_rem(y)),
                    (a.remainder(b, true), sx.checked_rem(sy)),
                    (a.least(b, true), Some(sx.min(sy))),
                    (a.greatest(b, false), Some(x.max(y))),
                    (a.and(b), Some(x & y)),
                    (a.or(b), Some(x | y)),
                    (a.xor(b), Some(x ^ y)),
                    (a.shifted_left(b), shift.map(|bits| x << bits)),
                    (a.shifted_right(b, false), shift.map(|bits| x >> bits)),
                    (a.shifted_right(b, true), shift.map(|bits| sx >> bits)),
                    (a.resized(2, true), Some(x)),
                    (a.resized(5, true), Some(sx)),
                    (a.widened_to(a.union(b)), Some(y)),
                    (IntRange::from_bool(a.is_less(b, true)), Some((sx < sy).into())),
                    (IntRange::from_bool(a.is_equal(b)), Some((x == y).into())),
                ];
                for (index, (range, result)) in results.into_iter().enumerate() {
                    let bits = result.map(|it| it as u64 & IntRange::full(range.width).unsigned.1);
                    assert!(
                        bits.is_none_or(|bits| range.contains(bits)),
                        "{index}: {x} in {a}, {y} in {b}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_ends_of_64_bits_do_not_overflow() {
        let (full, digit) = (IntRange::full(64), IntRange::from_exact(64, 0..=9));
        assert!(full.times(full).is_full() && full.shifted_left(full).is_full());
        assert_eq!(
            full.remainder(digit.plus(IntRange::constant(64, 1)), true).to_string(),
            "-9..=9"
        );
    }
}

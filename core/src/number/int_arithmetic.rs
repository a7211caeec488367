//! Arithmetic, logic and shifts of [`ApInt`].

use std::cmp::{max_by, min_by};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

use num_bigint::{BigInt, Sign};

use super::ApInt;

impl ApInt {
    /// Computes on the unsigned values, and returns the wrapped result and whether it wrapped.
    #[inline]
    fn unsigned_op(
        &self,
        other: &Self,
        narrow: impl FnOnce(u128, u128) -> u128,
        wide: impl FnOnce(BigInt, BigInt) -> BigInt,
    ) -> (Self, bool) {
        let width = self.common_width(other);
        if let (Some(left), Some(right)) = (self.narrow(), other.narrow()) {
            let exact = narrow(left.into(), right.into());
            return (Self::from_u128(width, exact), exact >> width != 0);
        }
        let exact = wide(self.to_big_unsigned().into(), other.to_big_unsigned().into());
        let overflowed = exact.sign() == Sign::Minus || exact.bits() > width.into();
        (Self::from_big_signed(width, &exact), overflowed)
    }

    /// Computes on the signed values, and returns the wrapped result and whether it wrapped.
    #[inline]
    fn signed_op(
        &self,
        other: &Self,
        narrow: impl FnOnce(i128, i128) -> i128,
        wide: impl FnOnce(BigInt, BigInt) -> BigInt,
    ) -> (Self, bool) {
        let width = self.common_width(other);
        if width <= 64 {
            let value = |integer: &Self| i128::from(integer.signed_word(0) as i64);
            let exact = narrow(value(self), value(other));
            let wrapped = Self::from_i128(width, exact);
            let overflowed = value(&wrapped) != exact;
            return (wrapped, overflowed);
        }
        let exact = wide(self.to_big_signed(), other.to_big_signed());
        let wrapped = Self::from_big_signed(width, &exact);
        let overflowed = wrapped.to_big_signed() != exact;
        (wrapped, overflowed)
    }

    /// The wrapped sum, and whether it overflowed as an unsigned value.
    #[inline]
    pub fn overflowing_uadd(&self, other: &Self) -> (Self, bool) {
        self.unsigned_op(other, Add::add, Add::add)
    }

    /// The wrapped sum, and whether it overflowed as a signed value.
    #[inline]
    pub fn overflowing_sadd(&self, other: &Self) -> (Self, bool) {
        self.signed_op(other, Add::add, Add::add)
    }

    /// The wrapped difference, and whether it overflowed as an unsigned value.
    #[inline]
    pub fn overflowing_usub(&self, other: &Self) -> (Self, bool) {
        self.unsigned_op(other, u128::wrapping_sub, Sub::sub)
    }

    /// The wrapped difference, and whether it overflowed as a signed value.
    #[inline]
    pub fn overflowing_ssub(&self, other: &Self) -> (Self, bool) {
        self.signed_op(other, Sub::sub, Sub::sub)
    }

    /// The wrapped product, and whether it overflowed as an unsigned value.
    #[inline]
    pub fn overflowing_umul(&self, other: &Self) -> (Self, bool) {
        self.unsigned_op(other, Mul::mul, Mul::mul)
    }

    /// The wrapped product, and whether it overflowed as a signed value.
    #[inline]
    pub fn overflowing_smul(&self, other: &Self) -> (Self, bool) {
        self.signed_op(other, Mul::mul, Mul::mul)
    }

    /// The wrapped negation, and whether it overflowed as a signed value.
    pub fn overflowing_sneg(&self) -> (Self, bool) {
        Self::zero(self.width()).overflowing_ssub(self)
    }

    /// The magnitude of the signed value, to be read as unsigned.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The high half of the double-width unsigned product.
    pub fn umul_high(&self, other: &Self) -> Self {
        let width = self.width();
        self.unsigned_op(other, |a, b| (a * b) >> width, |a, b| (a * b) >> width).0
    }

    /// The high half of the double-width signed product.
    pub fn smul_high(&self, other: &Self) -> Self {
        let width = self.width();
        self.signed_op(other, |a, b| (a * b) >> width, |a, b| (a * b) >> width).0
    }

    /// The unsigned quotient, rounded down. `None` for a zero divisor.
    pub fn udiv(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.unsigned_op(divisor, |a, b| a / b, |a, b| a / b).0)
    }

    /// The unsigned remainder. `None` for a zero divisor.
    pub fn urem(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.unsigned_op(divisor, |a, b| a % b, |a, b| a % b).0)
    }

    /// The unsigned quotient, rounded up. `None` for a zero divisor.
    pub fn udiv_ceil(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero())
            .then(|| self.unsigned_op(divisor, u128::div_ceil, |a, b| (a + &b - 1) / b).0)
    }

    /// The signed quotient, rounded toward zero. `None` for a zero divisor or on overflow.
    pub fn sdiv(&self, divisor: &Self) -> Option<Self> {
        if divisor.is_zero() {
            return None;
        }
        let (quotient, overflowed) = self.signed_op(divisor, |a, b| a / b, |a, b| a / b);
        (!overflowed).then_some(quotient)
    }

    /// The signed remainder, with the sign of `self`. `None` for a zero divisor.
    ///
    /// The remainder of the smallest value by -1 is zero.
    pub fn srem(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.signed_op(divisor, |a, b| a % b, |a, b| a % b).0)
    }

    /// The signed quotient, rounded up. `None` for a zero divisor or on overflow.
    pub fn sdiv_ceil(&self, divisor: &Self) -> Option<Self> {
        self.sdiv_stepping(divisor, i64::from(self.is_negative() == divisor.is_negative()))
    }

    /// The signed quotient, rounded down. `None` for a zero divisor or on overflow.
    pub fn sdiv_floor(&self, divisor: &Self) -> Option<Self> {
        self.sdiv_stepping(divisor, -i64::from(self.is_negative() != divisor.is_negative()))
    }

    /// The truncated quotient, plus `step` if it is inexact.
    fn sdiv_stepping(&self, divisor: &Self, step: i64) -> Option<Self> {
        let quotient = self.sdiv(divisor)?;
        let is_exact = &quotient * divisor == *self;
        Some(if is_exact { quotient } else { &quotient + &Self::from_i64(self.width(), step) })
    }

    /// Shifts left. `None` unless the unsigned `amount`, of any width, is below the width.
    pub fn checked_shl(&self, amount: &Self) -> Option<Self> {
        let (words, bits) = self.shift_distance(amount)?;
        Some(Self::from_fn(self.width(), |index| {
            let below = |distance| index.checked_sub(distance).map_or(0, |at| self.word(at));
            below(words) << bits | below(words + 1).unbounded_shr(64 - bits)
        }))
    }

    /// Shifts right, filling with zeros. `None` unless `amount` is below the width.
    pub fn checked_lshr(&self, amount: &Self) -> Option<Self> {
        self.shift_right(amount, Self::word)
    }

    /// Shifts right, filling with the sign bit. `None` unless `amount` is below the width.
    pub fn checked_ashr(&self, amount: &Self) -> Option<Self> {
        self.shift_right(amount, Self::signed_word)
    }

    fn shift_right(&self, amount: &Self, word: impl Fn(&Self, usize) -> u64) -> Option<Self> {
        let (words, bits) = self.shift_distance(amount)?;
        Some(Self::from_fn(self.width(), |index| {
            word(self, index + words) >> bits
                | word(self, index + words + 1).unbounded_shl(64 - bits)
        }))
    }

    /// A valid shift amount as whole words and remaining bits.
    fn shift_distance(&self, amount: &Self) -> Option<(usize, u32)> {
        let amount = amount.to_u64().filter(|&amount| amount < self.width().into())?;
        Some(((amount / 64) as usize, (amount % 64) as u32))
    }

    /// The smaller unsigned value.
    pub fn umin(&self, other: &Self) -> Self {
        min_by(self, other, |a, b| a.unsigned_cmp(b)).clone()
    }

    /// The larger unsigned value.
    pub fn umax(&self, other: &Self) -> Self {
        max_by(self, other, |a, b| a.unsigned_cmp(b)).clone()
    }

    /// The smaller signed value.
    pub fn smin(&self, other: &Self) -> Self {
        min_by(self, other, |a, b| a.signed_cmp(b)).clone()
    }

    /// The larger signed value.
    pub fn smax(&self, other: &Self) -> Self {
        max_by(self, other, |a, b| a.signed_cmp(b)).clone()
    }

    /// Combines the words of two integers, lowest first.
    #[inline]
    fn zip_words(&self, other: &Self, mut combine: impl FnMut(u64, u64) -> u64) -> Self {
        let width = self.common_width(other);
        Self::from_fn(width, |index| combine(self.word(index), other.word(index)))
    }

    /// Combines the words of two integers, passing a carry upward.
    #[inline]
    fn zip_carrying(&self, other: &Self, step: impl Fn(u64, u64, bool) -> (u64, bool)) -> Self {
        let mut carry = false;
        self.zip_words(other, |left, right| {
            let word;
            (word, carry) = step(left, right, carry);
            word
        })
    }
}

macro_rules! binary_operators {
    ($($operator:ident $method:ident |$left:ident, $right:ident| $body:expr;)*) => {$(
        impl $operator for &ApInt {
            type Output = ApInt;

            #[inline]
            fn $method(self, $right: Self) -> ApInt {
                let $left = self;
                $body
            }
        }
    )*};
}

binary_operators! {
    Add add |left, right| left.zip_carrying(right, u64::carrying_add);
    Sub sub |left, right| left.zip_carrying(right, u64::borrowing_sub);
    Mul mul |left, right| left.overflowing_umul(right).0;
    BitAnd bitand |left, right| left.zip_words(right, u64::bitand);
    BitOr bitor |left, right| left.zip_words(right, u64::bitor);
    BitXor bitxor |left, right| left.zip_words(right, u64::bitxor);
}

impl Neg for &ApInt {
    type Output = ApInt;

    #[inline]
    fn neg(self) -> ApInt {
        &ApInt::zero(self.width()) - self
    }
}

impl Not for &ApInt {
    type Output = ApInt;

    #[inline]
    fn not(self) -> ApInt {
        ApInt::from_fn(self.width(), |index| !self.word(index))
    }
}

//! Storage, construction and inspection of [`ApInt`].

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};

/// A two's complement integer of a fixed width, from 0 to [`ApInt::MAX_WIDTH`] bits.
///
/// The value has no signedness: each operation says how it reads the bits. Widths up to 64 never
/// allocate. The operators `+ - * & | ^ !` work on references and wrap.
///
/// # Panics
///
/// Constructors panic on a width above the maximum, and operations on two integers panic when the
/// widths differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ApInt {
    width: u32,
    words: Words,
}

/// The width alone picks the variant, and bits above the width are zero.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Words {
    Narrow(u64),
    Wide(Box<[u64]>),
}

/// The lowest `count` bits set, for a count up to 64.
#[inline]
fn low_mask(count: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - count)
}

impl ApInt {
    /// The width of MLIR's widest integer type.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// Builds each word from its index, dropping bits above the width.
    #[inline]
    pub(super) fn from_fn(width: u32, mut word: impl FnMut(usize) -> u64) -> Self {
        if width <= 64 {
            Self { width, words: Words::Narrow(word(0) & low_mask(width)) }
        } else {
            Self::wide_from_fn(width, &mut word)
        }
    }

    fn wide_from_fn(width: u32, word: &mut dyn FnMut(usize) -> u64) -> Self {
        assert!(width <= Self::MAX_WIDTH, "an integer of {width} bits is too wide");
        let mut words: Box<[u64]> = (0..width.div_ceil(64) as usize).map(word).collect();
        words[words.len() - 1] &= low_mask((width - 1) % 64 + 1);
        Self { width, words: Words::Wide(words) }
    }

    /// Reads little-endian words. Missing bits are zero and bits above the width are dropped.
    #[inline]
    pub fn from_words(width: u32, words: &[u64]) -> Self {
        Self::from_fn(width, |index| words.get(index).copied().unwrap_or(0))
    }

    /// Reads little-endian bytes. Missing bits are zero and bits above the width are dropped.
    #[inline]
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        let mut chunks = bytes.chunks(8);
        Self::from_fn(width, |_| {
            let chunk = chunks.next().unwrap_or_default();
            chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
        })
    }

    /// `value`, zero-extended or truncated to the width.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Self {
        Self::from_words(width, &[value])
    }

    /// `value`, sign-extended or truncated to the width.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Self {
        Self::from_i128(width, value.into())
    }

    /// `value`, zero-extended or truncated to the width.
    #[inline]
    pub fn from_u128(width: u32, value: u128) -> Self {
        Self::from_words(width, &[value as u64, (value >> 64) as u64])
    }

    /// `value`, sign-extended or truncated to the width.
    #[inline]
    pub fn from_i128(width: u32, value: i128) -> Self {
        Self::from_fn(width, |index| (value >> (index * 64).min(127)) as u64)
    }

    /// A one-bit integer.
    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::from_u64(1, value.into())
    }

    /// Zero.
    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::from_u64(width, 0)
    }

    /// One, which wraps to zero at width 0.
    #[inline]
    pub fn one(width: u32) -> Self {
        Self::from_u64(width, 1)
    }

    /// Every bit set: -1, or the largest unsigned value.
    #[inline]
    pub fn all_ones(width: u32) -> Self {
        Self::from_i64(width, -1)
    }

    /// The smallest signed value.
    pub fn signed_min(width: u32) -> Self {
        let top = width.saturating_sub(1) as usize;
        Self::from_fn(width, |index| u64::from(index == top / 64) << (top % 64))
    }

    /// The largest signed value.
    pub fn signed_max(width: u32) -> Self {
        !&Self::signed_min(width)
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The bits as little-endian words, at least one. Bits above the width are zero.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.words {
            Words::Narrow(word) => std::slice::from_ref(word),
            Words::Wide(words) => words,
        }
    }

    /// Appends the `width.div_ceil(8)` little-endian bytes.
    #[inline]
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        for word in self.words() {
            out.extend_from_slice(&word.to_le_bytes());
        }
        out.truncate(end);
    }

    /// Whether the bit at `index` is set. Bits above the width are clear.
    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.words().iter().all(|&word| word == 0)
    }

    /// Whether the unsigned value is one.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    /// Whether this is the smallest signed value.
    pub fn is_signed_min(&self) -> bool {
        self.width == 0 || self.trailing_zeros() == self.width - 1
    }

    /// Whether this is the largest signed value.
    pub fn is_signed_max(&self) -> bool {
        !self.is_negative() && self.count_ones() == self.width.saturating_sub(1)
    }

    /// Whether the sign bit is set.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width.saturating_sub(1))
    }

    /// Whether exactly one bit is set.
    #[inline]
    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    /// The number of set bits.
    #[inline]
    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The number of clear bits above the highest set one.
    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.width - self.active_bits()
    }

    /// The number of clear bits below the lowest set one, which is the width for zero.
    #[inline]
    pub fn trailing_zeros(&self) -> u32 {
        let lowest = self.words().iter().position(|&word| word != 0);
        lowest.map_or(self.width, |index| index as u32 * 64 + self.word(index).trailing_zeros())
    }

    /// The smallest width that holds the unsigned value.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        let highest = self.words().iter().rposition(|&word| word != 0);
        highest.map_or(0, |index| index as u32 * 64 + self.word(index).ilog2() + 1)
    }

    /// The smallest width, at least 1, that holds the signed value.
    #[inline]
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { (!self).active_bits() } else { self.active_bits() }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.narrow().or_else(|| (self.active_bits() <= 64).then(|| self.word(0)))
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        (self.width <= 64 || self.significant_bits() <= 64).then(|| self.signed_word(0) as i64)
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        let value = u128::from(self.word(1)) << 64 | u128::from(self.word(0));
        (self.active_bits() <= 128).then_some(value)
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        let value = i128::from(self.signed_word(1)) << 64 | i128::from(self.signed_word(0));
        (self.significant_bits() <= 128).then_some(value)
    }

    /// Keeps the lowest `width` bits. A larger width adds zeros.
    #[inline]
    pub fn trunc(&self, width: u32) -> Self {
        self.zext(width)
    }

    /// Extends with zeros to `width`. A smaller width truncates.
    #[inline]
    pub fn zext(&self, width: u32) -> Self {
        Self::from_words(width, self.words())
    }

    /// Extends with the sign bit to `width`. A smaller width truncates.
    #[inline]
    pub fn sext(&self, width: u32) -> Self {
        Self::from_fn(width, |index| self.signed_word(index))
    }

    /// Orders the unsigned values.
    #[inline]
    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        self.common_width(other);
        self.words().iter().rev().cmp(other.words().iter().rev())
    }

    /// Orders the signed values.
    #[inline]
    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then(self.unsigned_cmp(other))
    }

    #[inline]
    #[track_caller]
    pub(super) fn common_width(&self, other: &Self) -> u32 {
        assert!(self.width == other.width, "the integers have different widths");
        self.width
    }

    /// The only word, at widths up to 64.
    #[inline]
    pub(super) fn narrow(&self) -> Option<u64> {
        match self.words {
            Words::Narrow(word) => Some(word),
            Words::Wide(_) => None,
        }
    }

    /// A word of the value zero-extended without end.
    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.words().get(index).copied().unwrap_or(0)
    }

    /// A word of the value sign-extended without end.
    #[inline]
    pub(super) fn signed_word(&self, index: usize) -> u64 {
        let own_bits = (self.width as usize).saturating_sub(index * 64).min(64);
        self.word(index) | if self.is_negative() { !low_mask(own_bits as u32) } else { 0 }
    }

    pub(super) fn to_big_unsigned(&self) -> BigUint {
        let halves = self.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        BigUint::new(halves.collect())
    }

    pub(super) fn to_big_signed(&self) -> BigInt {
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, self.abs().to_big_unsigned())
    }

    pub(super) fn from_big_unsigned(width: u32, value: &BigUint) -> Self {
        let mut words = value.iter_u64_digits();
        Self::from_fn(width, |_| words.next().unwrap_or(0))
    }

    pub(super) fn from_big_signed(width: u32, value: &BigInt) -> Self {
        let magnitude = Self::from_big_unsigned(width, value.magnitude());
        if value.sign() == Sign::Minus { -&magnitude } else { magnitude }
    }
}

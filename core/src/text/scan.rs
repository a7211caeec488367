//! Looks at text eight bytes at a time. A branch for each byte would be mispredicted at the end of
//! every name.

const EACH_BYTE: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = EACH_BYTE << 7;
const MAX_BOUNDS: usize = 12;

/// A set of ASCII characters.
#[derive(Clone, Copy)]
pub(super) struct Class {
    members: u128,
    /// For the start and the end of each range, what carries a byte that has reached it into its high bit.
    bounds: [u64; MAX_BOUNDS],
}

impl Class {
    /// From the first and the last character of each range. The ranges must not overlap.
    pub(super) const fn new(ranges: &[u8]) -> Self {
        let (mut class, mut index) = (Self { members: 0, bounds: [0; MAX_BOUNDS] }, 0);
        while index < ranges.len() {
            let bound = ranges[index] + index as u8 % 2;
            class.members ^= u128::MAX << bound;
            class.bounds[index] = (0x80 - bound) as u64 * EACH_BYTE;
            index += 1;
        }
        class
    }

    #[inline(always)]
    pub(super) fn has(&self, byte: u8) -> bool {
        let half = if byte < 64 { self.members as u64 } else { (self.members >> 64) as u64 };
        byte.is_ascii() && half >> (byte % 64) & 1 != 0
    }

    /// Whether the text has a member at `offset`.
    #[inline(always)]
    pub(super) fn is_at(&self, text: &[u8], offset: usize) -> bool {
        text.get(offset).is_some_and(|&byte| self.has(byte))
    }

    /// The end of the run of members that starts at `offset`.
    #[inline(always)]
    pub(super) fn skip(&self, text: &[u8], mut offset: usize) -> usize {
        while let Some(&word) = text.get(offset..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(word);
            // A member has reached an odd number of bounds.
            let (ascii, mut members, mut index) = (word & !HIGH_BITS, 0, 0);
            while index < MAX_BOUNDS && self.bounds[index] != 0 {
                members ^= ascii + self.bounds[index];
                index += 1;
            }
            let others = (!members | word) & HIGH_BITS;
            if others != 0 {
                return offset + others.trailing_zeros() as usize / 8;
            }
            offset += 8;
        }
        self.skip_singly(text, offset)
    }

    #[inline(never)]
    fn skip_singly(&self, text: &[u8], mut offset: usize) -> usize {
        while self.is_at(text, offset) {
            offset += 1;
        }
        offset
    }
}

/// Up to eight bytes as a number whose lowest byte is the last of them.
#[inline(always)]
pub(super) fn packed(text: &[u8], start: usize, len: usize) -> u64 {
    debug_assert!((1..=8).contains(&len));
    match text[start..].first_chunk() {
        Some(&word) => u64::from_be_bytes(word) >> (64 - 8 * len),
        None => text[start..][..len].iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_the_first_other_byte_wherever_it_is() {
        let class = Class::new(b"$$-.09AZ__az");
        for byte in 0..=u8::MAX {
            let is_member = byte.is_ascii_alphanumeric() || b"$-._".contains(&byte);
            assert_eq!(class.has(byte), is_member, "{byte}");
            for place in 0..20 {
                let mut text = [b'z'; 20];
                text[place] = byte;
                assert_eq!(class.skip(&text, 0), if is_member { 20 } else { place });
            }
        }
    }

    #[test]
    fn packing_is_the_same_near_the_end_of_the_text() {
        assert_eq!(packed(b"xi32 and more", 1, 3), 0x0069_3332);
        assert_eq!(packed(b"xi32", 1, 3), 0x0069_3332);
    }
}

//! Appends short pieces to a buffer. Copying a fixed number of bytes and cutting off the excess takes
//! neither a call nor a branch on the length.

use std::ops::Range;

/// Appends the first `len` bytes of `padded`.
#[inline(always)]
pub(super) fn start_of<const N: usize>(out: &mut Vec<u8>, padded: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(padded);
    out.truncate(end);
}

/// Appends `text[range]`.
#[inline(always)]
pub(super) fn part(out: &mut Vec<u8>, text: &[u8], range: Range<usize>) {
    match text[range.start..].first_chunk::<16>() {
        Some(padded) if range.len() <= 16 => start_of(out, padded, range.len()),
        _ => out.extend_from_slice(&text[range]),
    }
}

/// Appends a number in decimal.
#[inline]
pub(super) fn decimal(out: &mut Vec<u8>, number: u64) {
    if number >= 100_000_000 {
        return out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    // Each step splits every lane of the word in two, by a multiplication that divides.
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 5243) >> 19) & 0x0000_007f_0000_007f;
    let pairs = hundreds | ((fours - hundreds * 100) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | ((pairs - tens * 10) << 8);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros);
    start_of(out, &text.to_le_bytes(), 8 - leading_zeros as usize);
}

#[test]
fn numbers_are_written_as_the_standard_library_writes_them() {
    let each_lane = (0..10_000).flat_map(|four| [four, four * 10_000, four * 10_000 + 9999]);
    for number in each_lane.chain([100_000_000, u64::MAX]) {
        let mut out = b"%".to_vec();
        decimal(&mut out, number);
        assert_eq!(String::from_utf8(out).unwrap(), format!("%{number}"));
    }
}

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
pub(super) fn decimal(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

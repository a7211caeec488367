//! Appends to a buffer of text.

/// Appends a number in decimal.
#[inline]
pub(super) fn decimal(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

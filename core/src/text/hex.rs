//! Bytes as hexadecimal digits, without branches so that the loops vectorise.

/// The bytes of pairs of digits of either case.
pub(super) fn decode(digits: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_chunks::<2>() else { return None };
    let is_digit = |c: u8| (c.wrapping_sub(b'0') < 10) | ((c | 0x20).wrapping_sub(b'a') < 6);
    let value = |c: u8| (c & 15) + 9 * (c >> 6);
    let is_valid = digits.iter().fold(true, |valid, &c| valid & is_digit(c));
    is_valid.then(|| pairs.iter().map(|&[high, low]| value(high) << 4 | value(low)).collect())
}

/// Appends two upper-case digits for each byte.
pub(super) fn encode(bytes: &[u8], out: &mut Vec<u8>) {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'A' - 10 };
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    for (pair, &byte) in out[start..].as_chunks_mut::<2>().0.iter_mut().zip(bytes) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
}

//! Recursion as deep as the input, on any thread.

/// What one level may use, users' hooks and unoptimised code included.
const RED_ZONE: usize = 128 << 10;
const SEGMENT: usize = 8 << 20;

/// Runs one level of a recursion whose depth the input decides.
#[inline]
pub(crate) fn recurse<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}

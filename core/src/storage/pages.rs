//! Getting memory ready before it is used. Fresh pages are asked for in batches: a buffer that takes
//! one page fault after another spends more time in them than in its own work.

/// How much is got ready at once: enough to pay for the call, and little enough to stay in the cache.
pub(super) const BATCH: usize = 64 << 10;

/// Smaller buffers are mostly made of memory that has been used before.
pub(super) const LARGE: usize = 256 << 10;

/// Makes room for `count` more items. Returns the length up to which the buffer's memory is ready.
pub(crate) fn reserve_ready<T>(buffer: &mut Vec<T>, count: usize) -> usize {
    buffer.reserve(count);
    if buffer.capacity() * size_of::<T>() < LARGE {
        return buffer.capacity();
    }
    let room = buffer.spare_capacity_mut();
    let batch = count.max(BATCH / size_of::<T>()).min(room.len());
    populate(room.as_ptr().cast(), batch * size_of::<T>());
    buffer.len() + batch
}

/// Asks the system for the pages of memory that is about to be written. It may not listen.
#[cfg(all(target_os = "linux", not(miri)))]
pub(super) fn populate(start: *const u8, bytes: usize) {
    // SAFETY: this only reads a constant of the system.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let before = start.addr() % page;
    let start = start.wrapping_sub(before).cast_mut().cast();
    // SAFETY: this advice changes neither the contents nor the validity of any memory.
    unsafe { libc::madvise(start, before + bytes, libc::MADV_POPULATE_WRITE) };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
pub(super) fn populate(_: *const u8, _: usize) {}

/// Starts to fetch a cache line. The address need not be valid.
#[inline(always)]
#[allow(unused_variables)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}

//! Huge pages for large buffers. Filling a buffer through small pages spends more time in page
//! faults than in the work itself, and reading it at random misses the TLB.

/// A huge page is zeroed and resident as a whole, which costs a smaller buffer more than it saves.
const LARGE: usize = 32 << 20;

/// Tells the system that the buffer, if it is large, is worth huge pages. It may not listen.
pub(crate) fn prefer_huge_pages(buffer: *const u8, bytes: usize) {
    if bytes >= LARGE {
        advise(buffer, bytes);
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
fn advise(buffer: *const u8, bytes: usize) {
    // SAFETY: this only reads a constant of the system.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    // Rounding outwards keeps the allocator's mapping in one piece, so it can still grow in place.
    let before = buffer.addr() % page;
    let start = buffer.wrapping_sub(before).cast_mut().cast();
    // SAFETY: this advice changes neither the contents nor the validity of any memory.
    unsafe { libc::madvise(start, before + bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn advise(_: *const u8, _: usize) {}

//! Recursion as deep as the input, on any thread.

use std::cell::Cell;

/// What one level may use, users' hooks and unoptimised code included.
const RED_ZONE: usize = 96 << 10;
/// The stack normally grows this much before the red zone. When it keeps growing at one depth, for
/// the items of a wide list, the reserve is given to them instead, a step at a time.
const RESERVE: usize = 64 << 10;
const STEP: usize = RESERVE / 4;
const GROWTHS_FOR_STEP: u32 = 8;
const SEGMENT: usize = 8 << 20;

thread_local! {
    /// With less room than this, a level runs on a new segment.
    static THRESHOLD: Cell<usize> = const { Cell::new(RED_ZONE + RESERVE) };
    static GROWTHS: Cell<u32> = const { Cell::new(0) };
}

/// Runs one level of a recursion whose depth the input decides. It continues on a new stack
/// segment when less than 96 KiB are left.
#[inline]
pub fn recurse<R>(level: impl FnOnce() -> R) -> R {
    let (room, threshold) = (stacker::remaining_stack().unwrap_or(0), THRESHOLD.get());
    if room >= threshold + RESERVE {
        THRESHOLD.set(RED_ZONE + RESERVE);
    } else if room < threshold {
        let result = stacker::grow(SEGMENT, level);
        count_growth(room, threshold);
        return result;
    }
    level()
}

#[cold]
fn count_growth(room: usize, threshold: usize) {
    GROWTHS.set((GROWTHS.get() + 1) % GROWTHS_FOR_STEP);
    THRESHOLD.set(if GROWTHS.get() == 0 {
        room.saturating_sub(STEP).max(RED_ZONE)
    } else {
        threshold
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the items of a list at this depth run on a segment of their own.
    fn items_on_new_segments(depth: usize) -> usize {
        let room = || stacker::remaining_stack().unwrap();
        let padding = std::hint::black_box([0_u8; 1024]);
        let count = match depth {
            0 => (0..200).filter(|_| recurse(|| recurse(room)) > room()).count(),
            _ => recurse(|| items_on_new_segments(depth - 1)),
        };
        count + usize::from(padding[0])
    }

    #[test]
    fn a_wide_list_takes_few_segments_at_any_depth() {
        let run = || (0..300).map(items_on_new_segments).max().unwrap();
        let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap();
        assert!((1..=GROWTHS_FOR_STEP as usize).contains(&thread.join().unwrap()));
    }
}

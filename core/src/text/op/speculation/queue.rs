//! Shares out the chunks of a file.

use super::chunks::Chunk;
use super::fragment::Fragment;
use crate::ir::Ir;
use parking_lot::{Condvar, Mutex};
use std::time::Duration;

/// With this many fragments waiting, workers pause, which bounds their memory.
const MAX_FRAGMENTS: usize = 8;
/// How many chunks a worker chooses among. Failed ones stay in the queue, and could be most of it.
const WINDOW: usize = 32;
/// How long a worker waits for a chunk. It must not hold its thread for good: a hook on the calling
/// thread may be waiting for other work of the same pool, or running this very job while it does.
const IDLE_TIMEOUT: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Queue<'c> {
    state: Mutex<State<'c>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'c> {
    /// The chunks that the calling thread has yet to reach, the nearest last.
    slots: Vec<Slot<'c>>,
    /// Where it was seen last.
    position: usize,
    /// The default dialect that it last had at each level of braces, modulo their number.
    default_dialects: [&'static str; 8],
    /// Empty, but with memory that is ready.
    used: Vec<Ir<'c>>,
    is_closed: bool,
}

struct Slot<'c> {
    chunk: Chunk,
    progress: Progress<'c>,
}

enum Progress<'c> {
    Free,
    Taken,
    Failed,
    Done(Box<Fragment<'c>>),
}

/// What the calling thread finds where it is.
pub(super) enum Next<'c> {
    Fragment(Box<Fragment<'c>>),
    /// Nothing to commit. The next chunk, if one is known, starts there.
    Stop(Option<usize>),
}

impl State<'_> {
    fn default_dialect(&mut self, chunk: Chunk) -> &mut &'static str {
        &mut self.default_dialects[chunk.level as usize % self.default_dialects.len()]
    }

    /// Takes the nearest free chunk that should be done before the calling thread arrives: the text
    /// that this has to read first is twice as long.
    fn take(&mut self) -> Option<Chunk> {
        let (mut taken_bytes, mut fragments) = (0, 0);
        for Slot { chunk, progress } in self.slots.iter_mut().rev().take(WINDOW) {
            let head_start = chunk.start.saturating_sub(self.position + taken_bytes);
            match progress {
                _ if fragments == MAX_FRAGMENTS => break,
                Progress::Free if head_start / 2 >= chunk.len() => {
                    *progress = Progress::Taken;
                    return Some(*chunk);
                }
                Progress::Free | Progress::Failed => {}
                Progress::Taken | Progress::Done(_) => {
                    (taken_bytes, fragments) = (taken_bytes + chunk.len(), fragments + 1);
                }
            }
        }
        None
    }
}

impl<'c> Queue<'c> {
    pub(super) fn fill(&self, chunks: Vec<Chunk>) {
        let free = |chunk| Slot { chunk, progress: Progress::Free };
        self.state.lock().slots = chunks.into_iter().rev().map(free).collect();
        self.changed.notify_all();
    }

    /// Waits for a chunk for a worker to read, with a guess at its default dialect.
    pub(super) fn take(&self) -> Option<(Chunk, &'static str)> {
        let mut state = self.state.lock();
        while !state.is_closed {
            if let Some(chunk) = state.take() {
                return Some((chunk, *state.default_dialect(chunk)));
            }
            if self.changed.wait_for(&mut state, IDLE_TIMEOUT).timed_out() {
                break;
            }
        }
        None
    }

    /// Reports what has come of a chunk. It may be too late.
    pub(super) fn complete(&self, chunk: Chunk, fragment: Option<Fragment<'c>>) {
        let outcome =
            fragment.map_or(Progress::Failed, |fragment| Progress::Done(Box::new(fragment)));
        let slots = &mut self.state.lock().slots;
        if let Ok(index) = slots.binary_search_by(|slot| chunk.start.cmp(&slot.chunk.start)) {
            slots[index].progress = outcome;
        }
    }

    /// Tells that the calling thread is before an op or a label at `position`.
    pub(super) fn advance_to(&self, position: usize, default_dialect: &'static str) -> Next<'c> {
        let mut state = self.state.lock();
        state.position = position;
        while let Some(slot) = state.slots.pop_if(|slot| slot.chunk.start <= position) {
            self.changed.notify_all();
            if slot.chunk.start == position {
                *state.default_dialect(slot.chunk) = default_dialect;
                if let Progress::Done(fragment) = slot.progress {
                    state.position = slot.chunk.end;
                    return Next::Fragment(fragment);
                }
            }
        }
        Next::Stop(state.slots.last().map(|slot| slot.chunk.start))
    }

    /// Keeps the emptied `Ir` of a fragment.
    pub(super) fn recycle(&self, used: Ir<'c>) {
        self.state.lock().used.push(used);
    }

    /// An empty `Ir` that has memory already.
    pub(super) fn recycled_ir(&self) -> Option<Ir<'c>> {
        self.state.lock().used.pop()
    }

    /// Stops the workers when the result is dropped, also by a panic.
    pub(super) fn close_on_drop(&self) -> impl Drop + use<'_, 'c> {
        struct Closing<'q, 'c>(&'q Queue<'c>);
        impl Drop for Closing<'_, '_> {
            fn drop(&mut self) {
                self.0.state.lock().is_closed = true;
                self.0.changed.notify_all();
            }
        }
        Closing(self)
    }
}

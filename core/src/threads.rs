//! Sharing a large job among threads.

use crate::Context;
use crate::ir::{Ir, Op};
use crate::storage::Core;
use parking_lot::Mutex;
use std::sync::LazyLock;
use std::thread;

/// Fewer ops than this are done before a thread has paid for itself.
const OPS_FOR_THREADS: usize = 8192;
/// These jobs are bound by memory, and gain little from more.
const MAX_THREADS: usize = 4;

/// How many threads a large job should use.
pub(crate) fn available(ctx: &Context) -> usize {
    // Asking reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    if ctx.is_threaded() { CORES.min(MAX_THREADS) } else { 1 }
}

/// How many threads a job on `op` and all that it holds should use.
pub(crate) fn count_for(ir: &Ir<'_>, op: Op) -> usize {
    let is_large =
        ir.op_limit() > OPS_FOR_THREADS && op.descendants(ir).nth(OPS_FOR_THREADS).is_some();
    if is_large { available(ir.context()) } else { 1 }
}

/// Runs `own` here and `other(1)` to `other(threads - 1)` beside it. Their panics go on here.
pub(crate) fn beside(threads: usize, other: &(dyn Fn(usize) + Sync), own: &mut dyn FnMut()) {
    if threads == 1 {
        return own();
    }
    let own_core = Core::current();
    let start = |index| {
        own_core.leave();
        other(index)
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|index| scope.spawn(move || start(index))).collect();
        // A thread that is waiting for this core has to run before it can leave.
        thread::yield_now();
        own();
        for thread in others {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    })
}

/// Runs `job(0)` here and `job(1)` to `job(threads - 1)` beside it.
pub(crate) fn run<T: Send>(threads: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let results: Vec<_> = (0..threads).map(|_| Mutex::new(None)).collect();
    let keep = |index: usize| *results[index].lock() = Some(job(index));
    beside(threads, &keep, &mut || keep(0));
    results.into_iter().filter_map(Mutex::into_inner).collect()
}

/// Runs both jobs, side by side if there is more than one thread.
pub(crate) fn both<A, B: Send>(
    threads: usize,
    mut own: impl FnMut() -> A,
    other: impl Fn() -> B + Sync,
) -> (A, B) {
    let (mut first, second) = (None, Mutex::new(None));
    beside(threads.min(2), &|_| *second.lock() = Some(other()), &mut || first = Some(own()));
    (first.expect("it has run"), second.into_inner().unwrap_or_else(other))
}

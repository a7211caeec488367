//! Sharing a read-only job on large IR among threads.

use crate::ir::{Ir, Op};
use std::thread::{self, ScopedJoinHandle};

/// Fewer ops than this are done before a thread has paid for itself.
const OPS_FOR_THREADS: usize = 8192;
/// These jobs are bound by memory, and gain little from more.
const MAX_THREADS: usize = 4;

/// How many threads a job on `op` and all that it holds should use.
pub(crate) fn count_for(ir: &Ir<'_>, op: Op) -> usize {
    let is_large =
        || ir.op_limit() > OPS_FOR_THREADS && op.descendants(ir).nth(OPS_FOR_THREADS).is_some();
    if !is_large() || !ir.context().is_threaded() {
        return 1;
    }
    thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}

/// Runs `job(0)` here and `job(1)` to `job(threads - 1)` beside it.
pub(crate) fn run<T: Send>(threads: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let job = &job;
        let others: Vec<_> = (1..threads).map(|index| scope.spawn(move || job(index))).collect();
        std::iter::once(job(0)).chain(others.into_iter().map(joined)).collect()
    })
}

/// What a thread has returned. Its panic goes on in this one.
pub(crate) fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

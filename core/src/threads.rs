//! The one executor, rayon, that parsing, verifying, printing and passes share.
//!
//! Without the feature `parallel`, or where no thread can start, every job runs on its caller.

use crate::Context;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

impl Context {
    /// Sets how many threads work on a large job, the caller's included.
    ///
    /// The default is the size of the rayon pool that the caller is in, or else the number of cores
    /// or `RAYON_NUM_THREADS`. Results do not depend on the number. Without the cargo feature
    /// `parallel`, it is always one.
    pub fn set_thread_count(&self, count: usize) {
        self.set_threading(count > 1);
        executor::set_count(self, count);
    }

    /// How many threads work on a large job.
    pub fn thread_count(&self) -> usize {
        if self.is_threaded() { executor::count(self) } else { 1 }
    }

    /// Calls `work` on each item, on the context's threads, and returns the results in order.
    pub fn parallel_map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let threads = if items.len() > 1 { self.thread_count() } else { 1 };
        map_indices(self, threads, items.len(), || (), |(), index| work(&items[index]))
    }
}

/// How many threads should read, verify or print much IR.
pub(crate) fn available(ctx: &Context) -> usize {
    /// These jobs are bound by memory, and gain little from more.
    const MAX_THREADS: usize = 4;
    ctx.thread_count().min(MAX_THREADS)
}

/// Runs `own` here, and `worker(1)` to `worker(threads - 1)` in the pool. Their panics go on here.
/// A worker may start only after `own` has ended, so neither may wait for the other to start.
pub(crate) fn with_workers(
    ctx: &Context,
    threads: usize,
    worker: &(dyn Fn(usize) + Sync),
    own: &mut dyn FnMut(),
) {
    if threads > 1 { executor::with_workers(ctx, threads, worker, own) } else { own() }
}

/// The result of `job` for each index below `count`. Each thread has a state of its own, and takes
/// the next index that is free.
pub(crate) fn map_indices<S, R: Send>(
    ctx: &Context,
    threads: usize,
    count: usize,
    new_state: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, usize) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let done = run(ctx, threads.min(count).max(1), |_| {
        let mut state = new_state();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let indices = indices.take_while(|&index| index < count);
        indices.map(|index| (index, job(&mut state, index))).collect::<Vec<_>>()
    });
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Runs `job(0)` here, and `job(1)` to `job(threads - 1)` in the pool.
pub(crate) fn run<T: Send>(
    ctx: &Context,
    threads: usize,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let results: Vec<_> = (0..threads).map(|_| Mutex::new(None)).collect();
    let keep = |index: usize| *results[index].lock() = Some(job(index));
    with_workers(ctx, threads, &keep, &mut || keep(0));
    results.into_iter().filter_map(Mutex::into_inner).collect()
}

/// Runs both jobs, at once if there is more than one thread.
pub(crate) fn join<A, B: Send>(
    ctx: &Context,
    threads: usize,
    mut own: impl FnMut() -> A,
    other: impl Fn() -> B + Sync,
) -> (A, B) {
    let (mut first, second) = (None, Mutex::new(None));
    let worker = |_| *second.lock() = Some(other());
    with_workers(ctx, threads.min(2), &worker, &mut || first = Some(own()));
    (first.expect("it has run"), second.into_inner().unwrap_or_else(other))
}

#[cfg(feature = "parallel")]
mod executor {
    use crate::Context;
    use parking_lot::Mutex;
    use rayon::{ThreadPool, ThreadPoolBuilder};
    use std::sync::{Arc, LazyLock};

    /// Where a job's workers run.
    #[derive(Clone)]
    enum Pool {
        Own(Arc<ThreadPool>),
        /// The pool that the caller is in.
        Current,
        /// No thread could start.
        Missing,
    }

    /// The pool that `set_thread_count` has made.
    #[derive(Default)]
    struct Chosen(Mutex<Option<Pool>>);

    impl Pool {
        /// Zero stands for rayon's default.
        fn new(count: usize) -> Self {
            let pool = ThreadPoolBuilder::new().num_threads(count).build();
            pool.map_or(Self::Missing, |pool| Self::Own(Arc::new(pool)))
        }

        fn of(ctx: &Context) -> Self {
            // Rayon's global pool panics if its threads cannot start.
            static DEFAULT: LazyLock<Pool> = LazyLock::new(|| Pool::new(0));
            let chosen = ctx.state::<Chosen>().0.lock().clone();
            let current = || rayon::current_thread_index().map(|_| Self::Current);
            chosen.or_else(current).unwrap_or_else(|| DEFAULT.clone())
        }
    }

    pub(super) fn set_count(ctx: &Context, count: usize) {
        *ctx.state::<Chosen>().0.lock() = (count > 1).then(|| Pool::new(count));
    }

    pub(super) fn count(ctx: &Context) -> usize {
        match Pool::of(ctx) {
            Pool::Own(pool) => pool.current_num_threads(),
            Pool::Current => rayon::current_num_threads(),
            Pool::Missing => 1,
        }
    }

    pub(super) fn with_workers<'a>(
        ctx: &Context,
        threads: usize,
        worker: &'a (dyn Fn(usize) + Sync),
        own: &mut dyn FnMut(),
    ) {
        let mut start = |scope: &rayon::Scope<'a>| {
            (1..threads).for_each(|index| scope.spawn(move |_| worker(index)));
            own();
        };
        match Pool::of(ctx) {
            Pool::Own(pool) => pool.in_place_scope(&mut start),
            Pool::Current => rayon::in_place_scope(&mut start),
            Pool::Missing => super::run_in_turn(threads, worker, own),
        }
    }
}

#[cfg(not(feature = "parallel"))]
mod executor {
    use crate::Context;

    pub(super) fn set_count(_: &Context, _: usize) {}

    pub(super) fn count(_: &Context) -> usize {
        1
    }

    pub(super) fn with_workers(
        _: &Context,
        threads: usize,
        worker: &(dyn Fn(usize) + Sync),
        own: &mut dyn FnMut(),
    ) {
        super::run_in_turn(threads, worker, own);
    }
}

fn run_in_turn(threads: usize, worker: &dyn Fn(usize), own: &mut dyn FnMut()) {
    own();
    (1..threads).for_each(worker);
}

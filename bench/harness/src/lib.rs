//! The timing and the inputs of the Rust sides. `mlir/harness.h` is its twin in C++.

pub mod keys;

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Barrier;
use std::time::Instant;

/// A name, and a function that does the work once and returns nanoseconds per item.
pub type Row = (&'static str, fn() -> f64);

/// Prints the figure of the row that the argument names, or else the names of all rows.
pub fn main(topics: &[&[Row]]) -> ExitCode {
    let mut rows = topics.iter().copied().flatten();
    let Some(wanted) = std::env::args().nth(1) else {
        rows.for_each(|(name, _)| println!("{name}"));
        return ExitCode::SUCCESS;
    };
    let Some((_, measure)) = rows.find(|(name, _)| *name == wanted) else {
        eprintln!("no row is named `{wanted}`");
        return ExitCode::FAILURE;
    };
    println!("{}", measure());
    ExitCode::SUCCESS
}

/// Nanoseconds per item of `work`, which handles `items` of them.
pub fn time(items: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9 / items as f64
}

/// How often each hot key is looked up: enough that waking a thread does not count.
const ROUNDS: usize = 10_000;

/// Every key is opaque to the optimiser and every result is consumed.
#[inline(never)]
fn sweep<K, R>(keys: &[K], rounds: usize, get: &impl Fn(&K) -> R) {
    for _ in 0..rounds {
        for key in keys {
            black_box(get(black_box(key)));
        }
    }
}

/// The time of `get` for a key that it has never seen.
pub fn misses<K, R>(keys: &[K], get: impl Fn(&K) -> R) -> f64 {
    time(keys.len(), || sweep(keys, 1, &get))
}

/// The time of `get` for a key that it has seen.
pub fn hits<K, R>(keys: &[K], get: impl Fn(&K) -> R) -> f64 {
    sweep(keys, ROUNDS / 10, &get);
    time(keys.len() * ROUNDS, || sweep(keys, ROUNDS, &get))
}

/// The wall time per lookup while two threads look up the same keys.
pub fn hits_from_two_threads<K: Sync, R>(keys: &[K], get: impl Fn(&K) -> R + Sync) -> f64 {
    let barrier = Barrier::new(2);
    let warm_up = || {
        sweep(keys, ROUNDS / 10, &get);
        barrier.wait();
    };
    sweep(keys, 1, &get);
    std::thread::scope(|scope| {
        let other = scope.spawn(|| {
            warm_up();
            sweep(keys, ROUNDS, &get);
        });
        warm_up();
        time(2 * keys.len() * ROUNDS, || {
            sweep(keys, ROUNDS, &get);
            other.join().expect("lookups do not panic");
        })
    })
}

/// The number of ops in a chain.
pub const CHAIN: usize = 1_000_000;
/// The number of uses of the value that is replaced.
pub const USES: usize = 100_000;

/// The time of `work` once it has run before, per item of the `items` that it handles.
pub fn repeated(rounds: usize, items: usize, mut work: impl FnMut()) -> f64 {
    work();
    time(rounds * items, || (0..rounds).for_each(|_| work()))
}

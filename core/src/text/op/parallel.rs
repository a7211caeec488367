//! Writes a large region on several threads.
//!
//! The region is cut into runs of ops, which are formatted a batch at a time, each into a buffer.
//! Only the calling thread writes to the sink, and no thread waits for another that has not started.

use super::OpPrinter;
use super::printer::{Statement, Statements};
use crate::threads;
use parking_lot::Mutex;
use std::mem::{replace, take};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// About how many ops a run has, nested ones included.
const OPS_IN_RUN: usize = 512;
/// An op that holds more is in no run. Its own regions are cut into runs.
const MAX_NESTED_OPS: usize = 8192;
const RUNS_PER_THREAD: usize = 8;

struct Run<'a, 'c> {
    statements: std::iter::Take<Statements<'a, 'c>>,
    /// It stays empty if the run is left to the calling thread.
    text: OnceLock<Vec<u8>>,
}

/// Takes statements up to the size of a run, or up to an op that is too large.
fn next_run<'a, 'c>(rest: &mut Statements<'a, 'c>) -> Option<Run<'a, 'c>> {
    let (ir, start, mut ahead) = (rest.ir, rest.clone(), rest.clone());
    let (mut count, mut ops) = (0, 0);
    while ops < OPS_IN_RUN {
        let size = match ahead.next() {
            Some(Statement::Op(op)) if !op.regions(ir).is_empty() => {
                op.descendants(ir).take(MAX_NESTED_OPS + 1).count()
            }
            Some(_) => 1,
            None => break,
        };
        if size > MAX_NESTED_OPS {
            break;
        }
        (count, ops, *rest) = (count + 1, ops + size, ahead.clone());
    }
    (count > 0).then(|| Run { statements: start.take(count), text: OnceLock::new() })
}

impl<'a, 'c> OpPrinter<'a, 'c> {
    pub(super) fn statements_in_parallel(&mut self, mut rest: Statements<'a, 'c>) {
        loop {
            self.batches(&mut rest);
            let Some(large) = rest.next() else { return };
            self.statement(large);
        }
    }

    /// Writes statements up to the end, or up to an op that is too large for a run.
    fn batches(&mut self, rest: &mut Statements<'a, 'c>) {
        let (ctx, threads) = (self.context(), self.threads);
        let mut next_batch = || -> Vec<Run<'a, 'c>> {
            std::iter::from_fn(|| next_run(rest)).take(threads * RUNS_PER_THREAD).collect()
        };
        let (mut batch, mut formatted, mut workers) = (next_batch(), Vec::new(), Vec::new());
        while batch.len() > 1 {
            workers.resize_with(threads, || Mutex::new(self.worker()));
            workers.iter_mut().for_each(|worker| worker.get_mut().share_numbering(Some(self)));
            let (next_index, mut upcoming) = (AtomicUsize::new(0), Vec::new());
            let work = |thread: usize| {
                let mut worker = workers[thread].lock();
                while let Some(run) = batch.get(next_index.fetch_add(1, Ordering::Relaxed)) {
                    worker.format(run);
                }
                worker.share_numbering(None);
            };
            threads::with_workers(ctx, threads, &work, &mut || {
                self.write_runs(take(&mut formatted));
                upcoming = next_batch();
                work(0);
            });
            formatted = replace(&mut batch, upcoming);
            // Formatting here may number entities, which the next batch should know.
            if formatted.iter().any(|run| run.text.get().is_none()) {
                self.write_runs(take(&mut formatted));
            }
        }
        self.write_runs(formatted);
        self.write_runs(batch);
    }

    fn format(&mut self, run: &Run<'a, 'c>) {
        self.statements(run.statements.clone());
        if let Some(text) = self.take_run() {
            _ = run.text.set(text);
        }
    }

    fn write_runs(&mut self, runs: Vec<Run<'a, 'c>>) {
        let threads = replace(&mut self.threads, 1);
        for run in runs {
            match run.text.into_inner() {
                Some(text) => self.write_buffer(&text),
                None => self.statements(run.statements),
            }
        }
        self.threads = threads;
    }
}

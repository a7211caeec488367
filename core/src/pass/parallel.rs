//! Runs a job on many isolated ops: each in an `Ir` of its own, on several threads if that pays.
//!
//! Nothing that a job can see depends on the number of threads. Nor do the batches.

use super::isolate::{Isolated, Surroundings};
use crate::Result;
use crate::ir::{Ir, Op};

/// A batch ends when it has this many ops and this many targets. It is in memory twice.
const BATCH_OPS: usize = 4096;
const BATCH_TARGETS: usize = 24;

/// Works on an op, and adds to a log.
pub(super) type Job<'a> = dyn Fn(&mut Ir<'_>, Op, &mut String) -> Result + Sync + 'a;

/// Runs `job` on each of `targets`, none of which holds another, and passes on the logs in order.
/// The first target that fails, and those after it, stay as they were.
pub(super) fn run_on_each<'c>(
    ir: &mut Ir<'c>,
    targets: &[Op],
    surroundings: &mut Surroundings<'c>,
    job: &Job<'_>,
    log: &mut dyn FnMut(&str),
) -> Result {
    let (mut rest, mut batch) = (targets.iter(), Vec::new());
    while rest.len() > 0 {
        batch.clear();
        let mut total = 0;
        while (total < BATCH_OPS || batch.len() < BATCH_TARGETS)
            && let Some(&target) = rest.next()
        {
            surroundings.prepare(ir, target);
            let size = target.descendants(ir).count();
            batch.push((target, size));
            total += size;
        }
        let (source, surroundings) = (&*ir, &*surroundings);
        let work = |&(target, size): &(Op, usize)| {
            let mut text = String::new();
            let isolated = Isolated::new(source, target, size, surroundings);
            (isolated.edit(source, |ir, op| job(ir, op, &mut text)), text)
        };
        for (edited, text) in map(source, &batch, total, work) {
            log(&text);
            edited?.into_iter().for_each(|isolated| isolated.copy_back(ir));
        }
    }
    Ok(())
}

#[cfg(feature = "parallel")]
fn map<T: Sync, R: Send>(
    ir: &Ir<'_>,
    items: &[T],
    ops: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    use rayon::prelude::*;
    /// Below this, starting or waking threads takes longer than the work.
    const PARALLEL_OPS: usize = 2048;
    if ops >= PARALLEL_OPS && items.len() > 1 && ir.context().is_threaded() {
        items.par_iter().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

#[cfg(not(feature = "parallel"))]
fn map<T, R>(_: &Ir<'_>, items: &[T], _: usize, work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}

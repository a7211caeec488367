//! Applies folds and patterns until nothing changes.

use super::constants::Constants;
use super::regions::Ranks;
use super::scope::Scope;
use super::{PatternName, Patterns, Rewriter, Trace, Worklist};
use crate::diagnostic::capture;
use crate::ir::{Change, Ir, Listener, Op};
use crate::{Error, Result};
use smallvec::SmallVec;
use std::fmt;

/// Functions are rewritten in batches of at least this many of them and this many ops, since a batch
/// is in memory twice until it is committed.
const BATCH_FUNCTIONS: usize = 32;
const BATCH_OPS: usize = 16 << 10;

/// The greedy driver: folds, applies patterns, erases dead ops, merges constants and simplifies
/// regions, in rounds.
#[derive(Clone, Copy)]
pub struct Greedy<'p, 'c> {
    /// Patterns to try first.
    pub patterns: Option<&'p Patterns<'c>>,
    /// Whether each op's own canonicalization patterns are tried.
    pub canonicalize: bool,
    /// Says by its name whether a pattern is tried. Without one, all are.
    pub filter: Option<&'p (dyn Fn(&str) -> bool + Sync)>,
    /// Whether a round starts at the first op, and not at the last.
    pub top_down: bool,
    /// Whether ops are folded, and constants merged.
    pub fold: bool,
    /// Whether unreachable blocks, dead block arguments and dead cycles are removed.
    pub simplify_regions: bool,
    /// Whether simplifying regions also merges identical blocks, and removes the block arguments
    /// that always get the same value.
    pub merge_blocks: bool,
    /// After how many rewrites a round ends, although there is more to do.
    pub max_rewrites: usize,
    /// How many rounds are run at most. A round follows every consequence of its rewrites; another
    /// is needed only to see what simplifying regions has opened up.
    pub max_rounds: usize,
    /// How many rewrites for each op there may be in a round before the patterns are reported as
    /// never settling. Small inputs count as 1,000 ops.
    pub max_rewrites_per_op: usize,
}

/// How a run of the greedy driver has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Whether the IR has changed.
    pub changed: bool,
    /// Whether the last round found nothing to do.
    pub settled: bool,
}

impl Outcome {
    fn and(self, other: Self) -> Self {
        Self { changed: self.changed || other.changed, settled: self.settled && other.settled }
    }
}

impl<'p, 'c> Greedy<'p, 'c> {
    /// With these patterns, and folds.
    pub fn new(patterns: &'p Patterns<'c>) -> Self {
        Self { patterns: Some(patterns), canonicalize: false, ..Self::canonicalizer() }
    }

    /// With each op's canonicalization patterns, and folds.
    pub fn canonicalizer() -> Self {
        Self {
            patterns: None,
            canonicalize: true,
            filter: None,
            top_down: true,
            merge_blocks: false,
            max_rewrites: usize::MAX,
            fold: true,
            simplify_regions: true,
            max_rounds: 10,
            max_rewrites_per_op: 100,
        }
    }

    /// Rewrites the ops inside `root`. Patterns that never settle are an error, which names one.
    pub fn run(&self, ir: &mut Ir<'c>, root: impl Into<Op>) -> Result<Outcome> {
        self.run_in(ir, Scope::new(root.into()))
    }

    /// Like [`run`](Self::run), and first rewrites the insides of `functions` in parallel. One whose
    /// patterns have reached outside it is then done again in place, with the rest of `root`.
    pub(crate) fn run_by_function(
        &self,
        ir: &mut Ir<'c>,
        root: Op,
        functions: &[Op],
    ) -> Result<Outcome> {
        let (mut scope, mut rest) = (Scope::new(root), functions);
        let mut outcome = Outcome { changed: false, settled: true };
        while !rest.is_empty() {
            let mut ops = 0;
            let is_over = |(count, function): (usize, &Op)| {
                ops += function.descendants(ir).count();
                count >= BATCH_FUNCTIONS && ops > BATCH_OPS
            };
            let batch;
            (batch, rest) =
                rest.split_at(rest.iter().enumerate().position(is_over).unwrap_or(rest.len()));
            outcome = outcome.and(self.run_on_forks(ir, batch, &mut scope));
        }
        Ok(outcome.and(self.run_in(ir, scope)?))
    }

    /// Adds the functions that need no more work to those that `scope` leaves out.
    fn run_on_forks(&self, ir: &mut Ir<'c>, functions: &[Op], scope: &mut Scope) -> Outcome {
        let (ctx, mut all) = (ir.context(), Outcome { changed: false, settled: true });
        let forks =
            ir.fork_each(functions, &|ir, index| capture(ctx, || self.run(ir, functions[index])));
        for (&function, ((outcome, diagnostics), patch)) in functions.iter().zip(forks) {
            let Some(outcome) = outcome.ok().filter(|_| patch.is_contained) else {
                ir.discard(patch);
                continue;
            };
            if !patch.has_looked_outside {
                scope.settled.insert(function);
            }
            all = all
                .and(Outcome { settled: outcome.settled || patch.has_looked_outside, ..outcome });
            ir.commit(patch);
            ctx.emit(diagnostics);
        }
        all
    }

    fn run_in(&self, ir: &mut Ir<'c>, scope: Scope) -> Result<Outcome> {
        let (worklist, changes, constants, ranks) = Default::default();
        let trace = Trace::of(ir.context());
        Driver { config: self, ir, scope, worklist, changes, constants, ranks, trace }.rounds()
    }
}

struct Driver<'a, 'p, 'c> {
    config: &'a Greedy<'p, 'c>,
    ir: &'a mut Ir<'c>,
    scope: Scope,
    worklist: Worklist,
    changes: Vec<Change>,
    constants: Constants<'c>,
    ranks: Ranks,
    trace: Trace,
}

/// What has changed the IR.
#[derive(Clone, Copy)]
enum Rewrite<'p> {
    Erasure,
    Fold,
    Pattern(&'p PatternName),
    /// One of the op's own patterns, by the path of its function.
    Canonicalization(&'static str),
}

impl Rewrite<'_> {
    fn name(&self) -> &str {
        match *self {
            Self::Erasure | Self::Fold => "",
            Self::Pattern(name) => name.as_str(),
            Self::Canonicalization(path) => PatternName::last_segment(path),
        }
    }
}

impl fmt::Display for Rewrite<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Erasure => f.write_str("dead code elimination"),
            Self::Fold => f.write_str("a fold"),
            Self::Pattern(name) => name.fmt(f),
            Self::Canonicalization(_) => write!(f, "pattern `{}`", self.name()),
        }
    }
}

/// Whether an op holds too many others to be looked through at each visit.
#[inline]
fn is_large(ir: &Ir<'_>, op: Op) -> bool {
    !op.regions(ir).is_empty() && op.descendants(ir).nth(64).is_some()
}

impl<'p, 'c> Driver<'_, 'p, 'c> {
    fn rounds(&mut self) -> Result<Outcome> {
        for round in 0..self.config.max_rounds {
            // Unreachable code may use its own results, and patterns would chase such cycles.
            let mut changed = self.config.simplify_regions
                && round == 0
                && self.ir.keep_ranked_blocks(&self.scope, &mut self.ranks);
            let merged = self.fill_worklist();
            changed |= self.drain_worklist()?;
            // Regions that have been simplified, and not touched since, have nothing more to give.
            let may_give_more = round == 0 || changed || merged || self.config.merge_blocks;
            if self.config.simplify_regions && may_give_more {
                changed |= self.simplify_regions();
            }
            if !changed {
                return Ok(Outcome { changed: round > 0 || merged, settled: true });
            }
        }
        Ok(Outcome { changed: true, settled: false })
    }

    fn simplify_regions(&mut self) -> bool {
        let Self { ir, scope, ranks, .. } = self;
        let changed = ir.keep_ranked_blocks(scope, ranks) | ir.erase_dead_code(scope);
        let has_merged = self.config.merge_blocks && ir.merge_identical_blocks(scope);
        if has_merged {
            ir.keep_ranked_blocks(scope, ranks);
        }
        changed || has_merged
    }

    /// Queues every op. Returns whether constants were merged or moved.
    fn fill_worklist(&mut self) -> bool {
        self.constants.clear();
        let mut ops: Vec<Op> = self.scope.ops(self.ir).skip(1).collect();
        let revision = self.ir.revision();
        ops.retain(|&op| !(self.config.fold && self.constants.merge(self.ir, op, self.scope.root)));
        if self.config.top_down {
            ops.reverse();
        }
        self.worklist.refill(ops);
        self.ir.revision() != revision
    }

    fn drain_worklist(&mut self) -> Result<bool> {
        let budget = self.worklist.len().max(1000).saturating_mul(self.config.max_rewrites_per_op);
        let (listener, mut rewrites) = (self.ir.listen(), 0);
        while rewrites < self.config.max_rewrites
            && let Some(op) = self.worklist.pop(self.ir)
        {
            let (name, location) = (op.name(self.ir), op.location(self.ir));
            let Some(rewrite) = self.rewrite(op, &listener) else { continue };
            self.trace.applied(&rewrite, name, location);
            rewrites += 1;
            if rewrites > budget {
                let message = format_args!(
                    "rewriting does not settle: after {budget} steps, {rewrite} still applies to '{name}'"
                );
                return Err(Error::new(message).at(location).at(self.scope.root.location(self.ir)));
            }
            self.queue_affected();
        }
        Ok(rewrites > 0)
    }

    /// Tries everything on an op, until something changes the IR.
    #[inline]
    fn rewrite(&mut self, op: Op, listener: &Listener) -> Option<Rewrite<'p>> {
        // Simplifying regions finds the large dead ops all at once.
        let is_left = self.config.simplify_regions && is_large(self.ir, op);
        if !is_left && op.is_dead(self.ir) {
            self.ir.erase(op);
            listener.drain(self.ir, &mut self.changes);
            return Some(Rewrite::Erasure);
        }
        if self.ranks.closes_dead_loop(self.ir, op) {
            return None;
        }
        let (name, revision) = (op.name(self.ir), self.ir.revision());
        if self.config.fold {
            let folded = self.ir.fold_and_replace(op);
            if self.has_changed(revision, listener) && folded {
                return Some(Rewrite::Fold);
            }
            self.changes.clear();
        }
        for pattern in self.config.patterns.map_or(&[][..], |patterns| patterns.0.for_op(name)) {
            let rewrite = Rewrite::Pattern(&pattern.name);
            if self.try_pattern(op, rewrite, &*pattern.apply, listener) {
                return Some(rewrite);
            }
        }
        let own =
            name.def().filter(|_| self.config.canonicalize).map_or(&[][..], |def| def.patterns);
        own.iter().find_map(|pattern| {
            let rewrite = Rewrite::Canonicalization(pattern.name);
            self.try_pattern(op, rewrite, &pattern.apply, listener).then_some(rewrite)
        })
    }

    #[inline]
    fn try_pattern(
        &mut self,
        op: Op,
        rewrite: Rewrite<'_>,
        apply: &(impl Fn(Op, &mut Rewriter<'_, 'c>) -> Option<()> + ?Sized),
        listener: &Listener,
    ) -> bool {
        if self.config.filter.is_some_and(|is_tried| !is_tried(rewrite.name())) {
            return false;
        }
        let revision = self.ir.revision();
        if !self.trace.is_on {
            apply(op, &mut self.ir.builder_before(op));
        } else if let Some(reason) =
            self.ir.asking_why(|ir| _ = apply(op, &mut ir.builder_before(op)))
            && op.is_live(self.ir)
        {
            self.trace.declined(self.ir, op, &rewrite, &reason);
        }
        self.has_changed(revision, listener)
    }

    /// The journal decides, so a pattern cannot misreport what it did.
    #[inline]
    fn has_changed(&mut self, revision: u64, listener: &Listener) -> bool {
        self.ir.revision() != revision && {
            listener.drain(self.ir, &mut self.changes);
            !self.changes.is_empty()
        }
    }

    fn queue_affected(&mut self) {
        let mut changes = std::mem::take(&mut self.changes);
        for change in changes.drain(..) {
            let op = match change {
                Change::Inserted(op) | Change::Modified(op) => Some(op),
                // With one use or none left, the value's op may be dead, or match a pattern.
                Change::Released(value)
                    if value.is_live(self.ir) && value.uses(self.ir).nth(1).is_none() =>
                {
                    value.defining_op(self.ir)
                }
                Change::Released(_) | Change::Erased(_) => None,
            };
            op.into_iter().for_each(|op| self.queue(op));
        }
        self.changes = changes;
    }

    /// Queues an op that is inside the root, and defers the ops around it.
    #[inline]
    fn queue(&mut self, op: Op) {
        let (ir, root) = (&*self.ir, self.scope.root);
        if !op.is_live(ir) {
            return;
        }
        // A queued op is inside the root, so the search can end at one.
        let is_known = |op: &Op| *op == root || self.worklist.contains(*op);
        let Some((depth, known)) = op.ancestors(ir).enumerate().find(|(_, op)| is_known(op)) else {
            return;
        };
        self.scope.settled.remove(known);
        if depth > 0 {
            let path: SmallVec<[Op; 4]> = op.ancestors(ir).take(depth).collect();
            path.iter().for_each(|&changed| self.scope.settled.remove(changed));
            path[1..].iter().rev().for_each(|&parent| self.worklist.defer(parent));
            if is_large(ir, op) { self.worklist.defer(op) } else { self.worklist.push(op) }
        }
    }
}

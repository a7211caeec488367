//! Applies folds and patterns until nothing changes.

use super::Patterns;
use super::constants::Constants;
use super::regions::Ranks;
use crate::Result;
use crate::ir::{Change, Ir, Op};

/// The greedy driver: folds, applies patterns, erases dead ops, merges constants and simplifies
/// regions, from the top down, in rounds.
#[derive(Clone, Copy)]
pub struct Greedy<'p, 'c> {
    /// Patterns to try first.
    pub patterns: Option<&'p Patterns<'c>>,
    /// Whether each op's own canonicalization patterns are tried.
    pub canonicalize: bool,
    /// Whether ops are folded, and constants merged.
    pub fold: bool,
    /// Whether unreachable blocks, dead block arguments and dead cycles are removed.
    pub simplify_regions: bool,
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
            fold: true,
            simplify_regions: true,
            max_rounds: 10,
            max_rewrites_per_op: 100,
        }
    }

    /// Rewrites the ops inside `root`. Patterns that never settle are an error, which names one.
    pub fn run(&self, ir: &mut Ir<'c>, root: impl Into<Op>) -> Result<Outcome> {
        let was_recording = ir.record_changes(true);
        let mut driver = Driver {
            config: self,
            ir,
            root: root.into(),
            worklist: Vec::new(),
            parents: Vec::new(),
            is_queued: Vec::new(),
            changes: Vec::new(),
            constants: Constants::default(),
            ranks: Ranks::default(),
        };
        let outcome = driver.rounds();
        ir.record_changes(was_recording);
        outcome
    }
}

struct Driver<'a, 'p, 'c> {
    config: &'a Greedy<'p, 'c>,
    ir: &'a mut Ir<'c>,
    root: Op,
    worklist: Vec<Op>,
    /// Ops with a change inside, and large changed ones. They wait for the worklist to drain, so that a large region is
    /// not looked at again after each change in it.
    parents: Vec<Op>,
    /// By op index, the op that is queued: an erased one's index may be used again.
    is_queued: Vec<Option<Op>>,
    changes: Vec<Change>,
    constants: Constants<'c>,
    ranks: Ranks,
}

/// Whether an op holds too many others to be looked through at each visit.
#[inline]
fn is_large(ir: &Ir<'_>, op: Op) -> bool {
    !op.regions(ir).is_empty() && op.descendants(ir).nth(64).is_some()
}

impl Driver<'_, '_, '_> {
    fn rounds(&mut self) -> Result<Outcome> {
        for round in 0..self.config.max_rounds {
            // Unreachable code may use its own results, and patterns would chase such cycles.
            let mut changed = self.config.simplify_regions
                && round == 0
                && self.ir.keep_ranked_blocks(self.root, &mut self.ranks);
            let merged = self.fill_worklist();
            changed |= self.drain_worklist()?;
            // Regions that have been simplified, and not touched since, have nothing more to give.
            if self.config.simplify_regions && (round == 0 || changed || merged) {
                self.ir.record_changes(false);
                changed |= self.ir.keep_ranked_blocks(self.root, &mut self.ranks);
                changed |= self.ir.erase_dead_code(self.root);
                self.ir.record_changes(true);
            }
            if !changed {
                return Ok(Outcome { changed: round > 0 || merged, settled: true });
            }
        }
        Ok(Outcome { changed: true, settled: false })
    }

    /// Queues every op, the first on top. Returns whether constants were merged or moved.
    fn fill_worklist(&mut self) -> bool {
        self.constants.clear();
        self.worklist.extend(self.root.descendants(self.ir).skip(1));
        // Every op is queued anyway, so these edits need no journal.
        let revision = self.ir.revision();
        self.ir.record_changes(false);
        self.worklist
            .retain(|&op| !(self.config.fold && self.constants.merge(self.ir, op, self.root)));
        self.ir.record_changes(true);
        self.worklist.reverse();
        self.is_queued.resize(self.ir.op_limit(), None);
        self.worklist.iter().for_each(|&op| self.is_queued[op.index()] = Some(op));
        self.ir.revision() != revision
    }

    fn drain_worklist(&mut self) -> Result<bool> {
        let budget = self.worklist.len().max(1000).saturating_mul(self.config.max_rewrites_per_op);
        let mut rewrites = 0;
        while let Some(op) = self.worklist.pop().or_else(|| self.parents.pop()) {
            if !op.is_live(self.ir) {
                continue;
            }
            self.is_queued[op.index()] = None;
            let (name, location) = (op.name(self.ir), op.location(self.ir));
            let Some(rewrite) = self.rewrite(op) else { continue };
            rewrites += 1;
            if rewrites > budget {
                let message = format_args!(
                    "rewriting does not settle: after {budget} steps, `{rewrite}` still applies to '{name}'"
                );
                return Err(crate::Error::new(message)
                    .at(location.position().or_else(|| self.root.location(self.ir).position())));
            }
            self.queue_affected();
        }
        Ok(rewrites > 0)
    }

    /// Tries everything on an op, and returns the name of what changed the IR.
    #[inline]
    fn rewrite(&mut self, op: Op) -> Option<&'static str> {
        // Simplifying regions finds the large dead ops all at once.
        let is_left = self.config.simplify_regions && is_large(self.ir, op);
        if !is_left && op.is_dead(self.ir) {
            self.ir.erase(op);
            return self.has_changed().then_some("dead code elimination");
        }
        if self.ranks.closes_dead_loop(self.ir, op) {
            return None;
        }
        if self.config.fold {
            let folded = self.ir.fold_and_replace(op);
            if self.has_changed() && folded {
                return Some("its fold");
            }
            self.changes.clear();
        }
        let def = op.name(self.ir).def();
        for pattern in self.config.patterns.map_or(&[][..], |patterns| patterns.for_kind(def)) {
            (pattern.apply)(op, &mut self.ir.builder_before(op));
            if self.has_changed() {
                return Some(pattern.name);
            }
        }
        for pattern in def.filter(|_| self.config.canonicalize).map_or(&[][..], |def| def.patterns)
        {
            (pattern.apply)(op, &mut self.ir.builder_before(op));
            if self.has_changed() {
                return Some(pattern.name);
            }
        }
        None
    }

    /// The journal decides, so a pattern cannot misreport what it did.
    #[inline]
    fn has_changed(&mut self) -> bool {
        self.ir.drain_changes(&mut self.changes);
        !self.changes.is_empty()
    }

    fn queue_affected(&mut self) {
        self.is_queued.resize(self.ir.op_limit(), None);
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

    #[inline]
    fn queue(&mut self, op: Op) {
        let ir = &*self.ir;
        if !op.is_live(ir) || self.is_queued[op.index()] == Some(op) || op == self.root {
            return;
        }
        // A queued op is inside the root, so the search can end at one.
        let is_known =
            |parent: &Op| *parent == self.root || self.is_queued[parent.index()] == Some(*parent);
        let Some(depth) = op.ancestors(ir).position(|ancestor| is_known(&ancestor)) else { return };
        let first_parent = self.parents.len();
        self.parents.extend(op.ancestors(ir).take(depth).skip(1));
        self.parents[first_parent..].reverse();
        if is_large(ir, op) { &mut self.parents } else { &mut self.worklist }.push(op);
        op.ancestors(ir)
            .take(depth)
            .for_each(|queued| self.is_queued[queued.index()] = Some(queued));
    }
}

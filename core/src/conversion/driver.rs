//! Applies conversion patterns from the top down, and then to what they have made.

use super::casts::Casts;
use super::types::CachedTypes;
use super::{Conversion, ConversionRewriter};
use crate::builtin::UnrealizedConversionCastOp;
use crate::diagnostic::capture;
use crate::ir::{Change, Ir, Listener, Op};
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};
use crate::op::{OpName, listed};
use crate::rewrite::{PatternName, Trace, Worklist};
use crate::{Error, Result};
use hashbrown::HashMap;

/// How many patterns may apply for each op. Small inputs count as 1,000 ops.
const MAX_STEPS_PER_OP: usize = 100;

pub(super) fn run<'c>(
    conversion: &Conversion<'c>,
    ir: &mut Ir<'c>,
    root: Op,
    is_full: bool,
) -> Result {
    let mut driver = Driver::new(conversion, ir, root, is_full);
    let outcome = match conversion.is_parallel {
        true => driver.convert_in_parallel(ir),
        false => driver.convert_in_order(ir),
    };
    driver.finish(ir, outcome)
}

/// What the patterns that have declined an op have said.
type Reasons<'a> = HashMap<Op, Vec<(&'a PatternName, String)>>;

struct Driver<'a, 'c> {
    conversion: &'a Conversion<'c>,
    root: Op,
    is_full: bool,
    /// Whether what functions hold is left for later.
    skips_bodies: bool,
    types: CachedTypes<'a, 'c>,
    legality: HashMap<OpName<'c>, Option<Option<bool>>>,
    casts: Casts,
    worklist: Worklist,
    changes: Vec<Change>,
    /// How many patterns have applied, and how many may.
    steps: usize,
    budget: Option<usize>,
    /// Whether the latest round has met an op that is not legal and that no pattern converts.
    is_stuck: bool,
    trace: Trace,
    reasons: Reasons<'a>,
}

impl<'a, 'c> Driver<'a, 'c> {
    fn new(conversion: &'a Conversion<'c>, ir: &Ir<'c>, root: Op, is_full: bool) -> Self {
        Self {
            conversion,
            root,
            is_full,
            skips_bodies: false,
            types: CachedTypes::new(&conversion.types),
            legality: HashMap::new(),
            casts: Casts::default(),
            worklist: Worklist::default(),
            changes: Vec::new(),
            steps: 0,
            budget: None,
            is_stuck: false,
            trace: Trace::of(ir.context()),
            reasons: Reasons::new(),
        }
    }

    fn convert_in_order(&mut self, ir: &mut Ir<'c>) -> Result {
        let sweeps = &self.conversion.sweeps;
        loop {
            let swept = sweeps.iter().try_for_each(|sweep| sweep(ir, self.root));
            let steps = self.steps;
            self.run_round(ir)?;
            if !self.is_stuck || sweeps.is_empty() || !self.root.is_live(ir) {
                return Ok(());
            } else if self.steps == steps {
                return swept;
            }
        }
    }

    fn convert_in_parallel(&mut self, ir: &mut Ir<'c>) -> Result {
        self.skips_bodies = true;
        self.run_round(ir)?;
        self.skips_bodies = false;
        if !self.root.is_live(ir) {
            return Ok(());
        }
        let (ctx, functions) = (ir.context(), self.functions(ir));
        let (conversion, is_full) = (self.conversion, self.is_full);
        let forks = ir.fork_each(&functions, &|ir, index| {
            capture(ctx, || {
                let mut driver = Driver::new(conversion, ir, functions[index], is_full);
                let outcome = driver.convert_in_order(ir);
                driver.finish(ir, outcome)
            })
        });
        for ((outcome, diagnostics), patch) in forks {
            if outcome.is_ok() && patch.is_contained {
                ir.commit(patch);
                ctx.emit(diagnostics);
            } else {
                ir.discard(patch);
                self.is_stuck = true;
            }
        }
        self.budget = None;
        if self.is_stuck { self.convert_in_order(ir) } else { Ok(()) }
    }

    fn is_function(&self, ir: &Ir<'c>, op: Op) -> bool {
        op.has_trait::<IsolatedFromAbove>(ir)
            && !op.has_trait::<HasSymbolTable>(ir)
            && op != self.root
    }

    /// The outermost functions that hold anything.
    fn functions(&self, ir: &Ir<'c>) -> Vec<Op> {
        let (mut functions, mut ops) = (Vec::new(), self.root.descendants(ir));
        while let Some(op) = ops.next() {
            if self.is_function(ir, op) {
                functions.extend(op.children(ir).next().map(|_| op));
                ops.skip_nested();
            }
        }
        functions
    }

    fn finish(mut self, ir: &mut Ir<'c>, outcome: Result) -> Result {
        let needs_casts = self.casts.finish(ir, &self.conversion.types);
        outcome?;
        // Each op has been looked at, and what its name alone has decided still holds.
        let is_settled = !(self.is_stuck || needs_casts || self.is_full)
            && self.legality.values().all(Option::is_some);
        if is_settled || !self.root.is_live(ir) { Ok(()) } else { self.check(ir) }
    }

    fn legality_of_all(&mut self, name: OpName<'c>) -> Option<Option<bool>> {
        *self.legality.entry(name).or_insert_with(|| self.conversion.legality_of_all(name))
    }

    fn is_legal(&mut self, ir: &Ir<'c>, op: Op) -> Option<bool> {
        self.legality_of_all(op.name(ir)).unwrap_or_else(|| self.conversion.is_legal(ir, op))
    }

    /// Applies patterns until none is left that applies.
    fn run_round(&mut self, ir: &mut Ir<'c>) -> Result {
        self.queue_with_contents(ir, self.root);
        self.worklist.reverse_from(0);
        let ops = self.worklist.len().max(1000);
        let budget = *self.budget.get_or_insert(self.steps + ops.saturating_mul(MAX_STEPS_PER_OP));
        let listener = ir.listen();
        self.is_stuck = false;
        while let Some(op) = self.worklist.pop(ir) {
            let legality = self.is_legal(ir, op);
            if legality == Some(true) || self.casts.contains(op) {
                continue;
            }
            let (name, location) = (op.name(ir), op.location(ir));
            let Some(pattern) = self.convert(ir, op, &listener)? else {
                let may_stay = op == self.root || op.isa::<UnrealizedConversionCastOp<'c>>(ir);
                self.is_stuck |= legality.is_some() || !may_stay;
                continue;
            };
            self.trace.applied(pattern, name, location);
            self.steps += 1;
            if self.steps > budget {
                let message = format_args!(
                    "the conversion does not end: after {budget} steps, {pattern} still applies to '{name}'"
                );
                return Err(Error::new(message).at(location));
            }
            self.queue_affected(ir, op);
        }
        Ok(())
    }

    /// Returns the name of the pattern that has changed the IR, casts aside.
    fn convert(
        &mut self,
        ir: &mut Ir<'c>,
        op: Op,
        listener: &Listener,
    ) -> Result<Option<&'a PatternName>> {
        let mut reasons = Vec::new();
        for pattern in self.conversion.patterns.for_op(op.name(ir)) {
            let mut failure = None;
            let reason = ir.asking_why(|ir| {
                let (builder, types, casts) = (ir.builder_before(op), &self.types, &mut self.casts);
                let mut rewriter = ConversionRewriter { builder, types, casts, failure: None };
                (pattern.apply)(op, &mut rewriter);
                failure = rewriter.failure;
            });
            failure.map_or(Ok(()), Err)?;
            listener.drain(ir, &mut self.changes);
            let is_cast = |change: &Change| matches!(change, Change::Inserted(op) if self.casts.contains(*op));
            if !self.changes.iter().all(is_cast) {
                return Ok(Some(&pattern.name));
            }
            self.changes.clear();
            if let Some(reason) = reason {
                self.trace.declined(ir, op, &pattern.name, &reason);
                reasons.push((&pattern.name, reason));
            }
        }
        if !reasons.is_empty() {
            self.reasons.insert(op, reasons);
        }
        Ok(None)
    }

    /// New ops go first, in the order that they were made. `converted` may still be illegal.
    fn queue_affected(&mut self, ir: &Ir<'c>, converted: Op) {
        let first = self.worklist.len();
        let mut changes = std::mem::take(&mut self.changes);
        for change in changes.drain(..).chain([Change::Modified(converted)]) {
            match change {
                Change::Inserted(op) if !self.casts.contains(op) && self.is_in_scope(ir, op) => {
                    self.queue_with_contents(ir, op)
                }
                Change::Modified(op) if !self.worklist.contains(op) && self.is_in_scope(ir, op) => {
                    match op.regions(ir).is_empty() {
                        true => self.worklist.push(op),
                        false => self.worklist.defer(op),
                    }
                }
                _ => {}
            }
        }
        self.changes = changes;
        self.worklist.reverse_from(first);
    }

    fn is_in_scope(&self, ir: &Ir<'c>, op: Op) -> bool {
        let is_in_body = || {
            let around = op.ancestors(ir).take_while(|&outer| outer != self.root);
            around.skip(1).any(|outer| self.is_function(ir, outer))
        };
        op.is_live(ir) && !(self.skips_bodies && is_in_body())
    }

    fn queue_with_contents(&mut self, ir: &Ir<'c>, op: Op) {
        if op.regions(ir).is_empty() {
            if self.legality_of_all(op.name(ir)) != Some(Some(true)) {
                self.worklist.push(op);
            }
            return;
        }
        let mut ops = op.descendants(ir);
        while let Some(next) = ops.next() {
            let was_queued = next != op && self.worklist.contains(next);
            self.worklist.push(next);
            if was_queued || self.skips_bodies && self.is_function(ir, next) {
                ops.skip_nested();
            }
        }
    }

    /// Names the first op that may not stay. A cast is only the consequence of another op.
    fn check(&mut self, ir: &Ir<'c>) -> Result {
        let (root, is_full) = (self.root, self.is_full);
        let is_left = |&op: &Op| !self.is_legal(ir, op).unwrap_or(!is_full || op == root);
        let is_cast = |op: &Op| op.isa::<UnrealizedConversionCastOp<'c>>(ir);
        let Some(op) = root.descendants(ir).filter(is_left).min_by_key(is_cast) else {
            return Ok(());
        };
        if !is_cast(&op) {
            let verdict = match self.is_legal(ir, op) {
                Some(_) => "is illegal",
                None => "is not declared legal",
            };
            let error = op.error(ir, format_args!("{verdict}, and no pattern converts it"));
            return Err(self.reasons.get(&op).into_iter().flatten().fold(
                error,
                |error, (pattern, reason)| {
                    error.note(None, format_args!("{pattern} declines: {reason}"))
                },
            ));
        }
        let (from, to) = (listed(op.operands(ir).types()), listed(op.results(ir).types()));
        let user = op.results(ir).flat_map(|value| value.users(ir)).next().unwrap_or(op);
        let message =
            format_args!("needs ({to}) where there is ({from}), and no cast is materialized");
        let error = user.error(ir, message);
        Err(match op.operands(ir).next() {
            Some(value) => error.note(value.location(ir), "the value is defined here"),
            None => error,
        })
    }
}

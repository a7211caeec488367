//! Applies conversion patterns from the top down, and then to what they have made.

use super::casts::Casts;
use super::{Conversion, ConversionRewriter};
use crate::builtin::UnrealizedConversionCastOp;
use crate::ir::{Change, Ir, Listener, Op};
use crate::op::listed;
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
    let mut driver = Driver {
        conversion,
        casts: Casts::default(),
        worklist: Worklist::default(),
        listener: ir.listen(),
        changes: Vec::new(),
        trace: Trace::of(ir.context()),
        reasons: Reasons::new(),
    };
    let outcome = driver.convert_all(ir, root);
    let Driver { casts, listener, reasons, .. } = driver;
    drop(listener);
    casts.finish(ir, &conversion.types);
    outcome?;
    if root.is_live(ir) { check(conversion, ir, root, is_full, &reasons) } else { Ok(()) }
}

/// What the patterns that have declined an op have said.
type Reasons<'a> = HashMap<Op, Vec<(&'a PatternName, String)>>;

struct Driver<'a, 'c> {
    conversion: &'a Conversion<'c>,
    casts: Casts,
    worklist: Worklist,
    listener: Listener,
    changes: Vec<Change>,
    trace: Trace,
    reasons: Reasons<'a>,
}

impl<'a, 'c> Driver<'a, 'c> {
    fn convert_all(&mut self, ir: &mut Ir<'c>, root: Op) -> Result {
        self.queue(ir, root, true);
        self.worklist.reverse_from(0);
        let budget = self.worklist.len().max(1000).saturating_mul(MAX_STEPS_PER_OP);
        let mut steps = 0;
        while let Some(op) = self.worklist.pop(ir) {
            if self.casts.contains(op) || self.conversion.is_legal(ir, op) == Some(true) {
                continue;
            }
            let (name, location) = (op.name(ir), op.location(ir));
            let Some(pattern) = self.convert(ir, op) else { continue };
            self.trace.applied(pattern, name, location);
            steps += 1;
            if steps > budget {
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
    fn convert(&mut self, ir: &mut Ir<'c>, op: Op) -> Option<&'a PatternName> {
        let (types, mut reasons) = (&self.conversion.types, Vec::new());
        for pattern in self.conversion.patterns.for_op(op.name(ir)) {
            let reason = ir.asking_why(|ir| {
                let (builder, casts) = (ir.builder_before(op), &mut self.casts);
                (pattern.apply)(op, &mut ConversionRewriter { builder, types, casts });
            });
            self.listener.drain(ir, &mut self.changes);
            self.changes.retain(
                |change| !matches!(change, Change::Inserted(op) if self.casts.contains(*op)),
            );
            if !self.changes.is_empty() {
                return Some(&pattern.name);
            }
            if let Some(reason) = reason {
                self.trace.declined(ir, op, &pattern.name, &reason);
                reasons.push((&pattern.name, reason));
            }
        }
        if !reasons.is_empty() {
            self.reasons.insert(op, reasons);
        }
        None
    }

    /// New ops go first, in the order that they were made. `converted` may still be illegal.
    fn queue_affected(&mut self, ir: &Ir<'c>, converted: Op) {
        let first = self.worklist.len();
        let mut changes = std::mem::take(&mut self.changes);
        for change in changes.drain(..) {
            match change {
                Change::Inserted(op) => self.queue(ir, op, true),
                Change::Modified(op) => self.queue(ir, op, false),
                Change::Erased(_) | Change::Released(_) => {}
            }
        }
        self.changes = changes;
        self.queue(ir, converted, false);
        self.worklist.reverse_from(first);
    }

    fn queue(&mut self, ir: &Ir<'c>, op: Op, with_contents: bool) {
        if !op.is_live(ir) {
            return;
        }
        let mut ops = op.descendants(ir);
        while let Some(next) = ops.next() {
            let was_queued = self.worklist.contains(next);
            match !with_contents && !next.regions(ir).is_empty() {
                true => self.worklist.defer(next),
                false => self.worklist.push(next),
            }
            if !with_contents || was_queued && next != op {
                ops.skip_nested();
            }
        }
    }
}

/// Names the first op that may not stay. A cast is only the consequence of another op.
fn check<'c>(
    conversion: &Conversion<'c>,
    ir: &Ir<'c>,
    root: Op,
    is_full: bool,
    reasons: &Reasons<'_>,
) -> Result {
    let is_left = |&op: &Op| !conversion.is_legal(ir, op).unwrap_or(!is_full || op == root);
    let is_cast = |op: &Op| op.isa::<UnrealizedConversionCastOp<'c>>(ir);
    let Some(op) = root.descendants(ir).filter(is_left).min_by_key(is_cast) else { return Ok(()) };
    if !is_cast(&op) {
        let verdict = match conversion.is_legal(ir, op) {
            Some(_) => "is illegal",
            None => "is not declared legal",
        };
        let error = op.error(ir, format_args!("{verdict}, and no pattern converts it"));
        return Err(reasons.get(&op).into_iter().flatten().fold(
            error,
            |error, (pattern, reason)| {
                error.note(None, format_args!("{pattern} declines: {reason}"))
            },
        ));
    }
    let (from, to) = (listed(op.operands(ir).types()), listed(op.results(ir).types()));
    let user = op.results(ir).flat_map(|value| value.users(ir)).next().unwrap_or(op);
    let message = format_args!("needs ({to}) where there is ({from}), and no cast is materialized");
    let error = user.error(ir, message);
    Err(match op.operands(ir).next() {
        Some(value) => error.note(value.location(ir), "the value is defined here"),
        None => error,
    })
}

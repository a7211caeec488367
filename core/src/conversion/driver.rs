//! Applies conversion patterns from the top down, and then to what they have made.

use super::casts::Casts;
use super::{Conversion, ConversionRewriter};
use crate::builtin::UnrealizedConversionCastOp;
use crate::ir::{Change, Ir, Op};
use crate::op::listed;
use crate::{Error, Result};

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
        worklist: Vec::new(),
        parents: Vec::new(),
        is_queued: Vec::new(),
        changes: Vec::new(),
    };
    let was_recording = ir.record_changes(true);
    let outcome = driver.convert_all(ir, root);
    ir.record_changes(was_recording);
    driver.casts.finish(ir, &conversion.types);
    outcome?;
    if root.is_live(ir) { check(conversion, ir, root, is_full) } else { Ok(()) }
}

struct Driver<'a, 'c> {
    conversion: &'a Conversion<'c>,
    casts: Casts,
    worklist: Vec<Op>,
    /// Changed ops with regions. They wait for the worklist to drain, so that a large one is not
    /// looked at again after each change in it.
    parents: Vec<Op>,
    /// By op index, the op that is queued: an erased one's index may be used again.
    is_queued: Vec<Option<Op>>,
    changes: Vec<Change>,
}

impl<'c> Driver<'_, 'c> {
    fn convert_all(&mut self, ir: &mut Ir<'c>, root: Op) -> Result {
        self.queue(ir, root, true);
        self.worklist.reverse();
        let budget = self.worklist.len().max(1000).saturating_mul(MAX_STEPS_PER_OP);
        let mut steps = 0;
        while let Some(op) = self.worklist.pop().or_else(|| self.parents.pop()) {
            if !op.is_live(ir) {
                continue;
            }
            self.is_queued[op.index()] = None;
            if self.casts.contains(op) || self.conversion.is_legal(ir, op) == Some(true) {
                continue;
            }
            let (name, location) = (op.name(ir), op.location(ir));
            let Some(pattern) = self.convert(ir, op) else { continue };
            steps += 1;
            if steps > budget {
                let message = format_args!(
                    "the conversion does not end: after {budget} steps, `{pattern}` still applies to '{name}'"
                );
                return Err(Error::new(message).at(location.position()));
            }
            self.queue_affected(ir, op);
        }
        Ok(())
    }

    /// Returns the name of the pattern that has changed the IR, casts aside.
    fn convert(&mut self, ir: &mut Ir<'c>, op: Op) -> Option<&'static str> {
        for pattern in &self.conversion.patterns {
            let (builder, types) = (ir.builder_before(op), &self.conversion.types);
            (pattern.apply)(op, &mut ConversionRewriter { builder, types, casts: &mut self.casts });
            ir.drain_changes(&mut self.changes);
            self.changes.retain(
                |change| !matches!(change, Change::Inserted(op) if self.casts.contains(*op)),
            );
            if !self.changes.is_empty() {
                return Some(pattern.name);
            }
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
        self.worklist[first..].reverse();
    }

    fn queue(&mut self, ir: &Ir<'c>, op: Op, with_contents: bool) {
        if !op.is_live(ir) {
            return;
        }
        self.is_queued.resize(ir.op_limit(), None);
        let mut ops = op.descendants(ir);
        while let Some(next) = ops.next() {
            let was_queued = self.is_queued[next.index()].replace(next) == Some(next);
            let can_wait = !with_contents && !next.regions(ir).is_empty();
            let list = if can_wait { &mut self.parents } else { &mut self.worklist };
            list.extend((!was_queued).then_some(next));
            if !with_contents || was_queued && next != op {
                ops.skip_nested();
            }
        }
    }
}

/// Names the first op that may not stay. A cast is only the consequence of another op.
fn check<'c>(conversion: &Conversion<'c>, ir: &Ir<'c>, root: Op, is_full: bool) -> Result {
    let is_left = |&op: &Op| !conversion.is_legal(ir, op).unwrap_or(!is_full || op == root);
    let is_cast = |op: &Op| op.isa::<UnrealizedConversionCastOp<'c>>(ir);
    let Some(op) = root.descendants(ir).filter(is_left).min_by_key(is_cast) else { return Ok(()) };
    if !is_cast(&op) {
        let verdict = match conversion.is_legal(ir, op) {
            Some(_) => "is illegal",
            None => "is not declared legal",
        };
        return Err(op.error(ir, format_args!("{verdict}, and no pattern converts it")));
    }
    let (from, to) = (listed(op.operands(ir).types()), listed(op.results(ir).types()));
    let user = op.results(ir).flat_map(|value| value.users(ir)).next().unwrap_or(op);
    let message = format_args!("needs ({to}) where there is ({from}), and no cast is materialized");
    let error = user.error(ir, message);
    Err(match op.operands(ir).next() {
        Some(value) => error.note(value.location(ir).position(), "the value is defined here"),
        None => error,
    })
}

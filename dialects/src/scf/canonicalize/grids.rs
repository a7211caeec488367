//! `scf.parallel` and `scf.forall`.

use super::sole_op;
use crate::scf::edit::{bound_value, splice_grid_point};
use crate::scf::trips::trip_count;
use crate::scf::{AnyParallelCombining, ForallOp, ParallelCombining, ParallelOp, block_of};
use dialekt::prelude::*;
use std::collections::HashSet;

/// Which of the ranges have one value.
fn single_valued(ir: &Ir<'_>, ranges: &[LoopRange]) -> Vec<bool> {
    ranges.iter().map(|&range| trip_count(ir, range, true) == Some(1)).collect()
}

fn unmarked<T: Copy>(items: &[T], marks: &[bool]) -> Vec<T> {
    items.iter().zip(marks).filter(|(_, marked)| !**marked).map(|(&item, _)| item).collect()
}

/// Uses the lower bound for each index that `fixed` marks. Returns whether one of those was used.
fn pin_indices(
    rewriter: &mut Rewriter<'_, '_>,
    body: Block,
    ranges: &[LoopRange],
    fixed: &[bool],
) -> bool {
    let mut changed = false;
    for (position, range) in ranges.iter().enumerate() {
        let index = body.argument(rewriter, position);
        if fixed[position] && index.has_uses(rewriter) {
            let lower = bound_value(rewriter, range.lower);
            rewriter.replace_uses(index, lower);
            changed = true;
        }
    }
    changed
}

fn remove_indices(
    rewriter: &mut Rewriter<'_, '_>,
    body: Block,
    ranges: &[LoopRange],
    fixed: &[bool],
) {
    pin_indices(rewriter, body, ranges, fixed);
    rewriter.erase_arguments(body, |position| fixed.get(position) == Some(&true));
}

fn parallel_over<'c>(
    builder: &mut Builder<'_, 'c>,
    ranges: &[LoopRange],
    inits: &[Value],
    body: Block,
) -> ParallelOp<'c> {
    let mut list = |pick: fn(&LoopRange) -> LoopBound| -> Vec<Value> {
        ranges.iter().map(|range| bound_value(builder, pick(range))).collect()
    };
    let (lower, upper, steps) = (list(|r| r.lower), list(|r| r.upper), list(|r| r.step));
    let op = ParallelOp::build(builder, &lower, &upper, &steps, inits);
    let region = op.body(builder);
    builder.move_block(body, region, None);
    op
}

/// Removes a loop over no points, and the dimensions that have one value.
pub fn shrink_parallel<'c>(op: ParallelOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (ranges, inits) = (op.ranges(rewriter), op.inits(rewriter).to_vec());
    if op.trip_count(rewriter) == Some(0) {
        rewriter.replace_op(op, &inits);
        return Some(());
    }
    let (fixed, body) = (single_valued(rewriter, &ranges), block_of(rewriter, op.body(rewriter)));
    fixed.contains(&true).then(|| remove_indices(rewriter, body, &ranges, &fixed))?;
    let results = match &unmarked(&ranges, &fixed)[..] {
        [] => splice_grid_point(rewriter, body, InsertPoint::Before(*op), &[], &inits),
        rest => parallel_over(rewriter, rest, &inits, body).outputs(rewriter).to_vec(),
    };
    rewriter.replace_op(op, &results);
    Some(())
}

/// Makes one grid of a nest of loops that reduce nothing and whose bounds come from outside it.
pub fn merge_parallel_nest<'c>(op: ParallelOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let (mut nest, mut bodies) = (vec![op], HashSet::new());
    while let Some(&outer) = nest.last().filter(|outer| outer.inits(ir).is_empty()) {
        bodies.insert(outer.body(ir));
        let is_index = |bound: Value| bound.region(ir).is_some_and(|home| bodies.contains(&home));
        match sole_op::<ParallelOp>(ir, outer.body(ir)) {
            Some(inner) if inner.inits(ir).is_empty() && !inner.operands(ir).any(is_index) => {
                nest.push(inner)
            }
            _ => break,
        }
    }
    let innermost = block_of(ir, nest[1..].last()?.body(ir));
    let ranges: Vec<LoopRange> = nest.iter().flat_map(|level| level.ranges(ir)).collect();
    let indices: Vec<Value> = nest.iter().flat_map(|level| level.body(ir).arguments(ir)).collect();
    let arguments: Vec<_> = indices.iter().map(|old| (old.ty(ir), old.location(ir))).collect();
    let body = rewriter.new_block(arguments);
    for (position, &old) in indices.iter().enumerate() {
        let new = body.argument(rewriter, position);
        rewriter.replace_uses(old, new);
    }
    let own = body.arguments(rewriter).slice(indices.len() - innermost.arguments(rewriter).len()..);
    let own = own.to_vec();
    rewriter.merge_blocks(innermost, body, &own);
    parallel_over(rewriter, &ranges, &[], body);
    rewriter.erase(op);
    Some(())
}

impl<'c> ForallOp<'c> {
    /// Moves the body and the attributes to a new loop, and returns its results.
    fn rebuild(
        self,
        rewriter: &mut Rewriter<'_, 'c>,
        ranges: &[LoopRange],
        shared: &[Value],
    ) -> Vec<Value> {
        let new = Self::over(rewriter, ranges, shared);
        let (mapping, attrs) = (self.mapping(rewriter), self.discardable_attrs(rewriter));
        new.set_mapping(rewriter, mapping);
        rewriter.set_discardable_attrs(*new, attrs);
        let (from, to) = (self.body(rewriter), new.body(rewriter));
        rewriter.move_blocks(from, to, None);
        new.outputs(rewriter).to_vec()
    }
}

/// Bounds that are constants go into the op.
pub fn absorb_constant_bounds<'c>(op: ForallOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let absorb = |bound: LoopBound| {
        bound.as_i64(rewriter).filter(|&number| number != DYNAMIC).map_or(bound, LoopBound::Fixed)
    };
    let old = op.ranges(rewriter);
    let absorb = |r: &LoopRange| LoopRange::new(absorb(r.lower), absorb(r.upper), absorb(r.step));
    let new: Vec<LoopRange> = old.iter().map(absorb).collect();
    (new != old).then_some(())?;
    let results = op.rebuild(rewriter, &new, &op.initial_values(rewriter));
    rewriter.replace_op(op, &results);
    Some(())
}

/// A tensor that nothing writes to is not shared.
pub fn unshare_unwritten<'c>(op: ForallOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let updates = op.in_parallel_op(ir).updates(ir).ops(ir);
    // An unregistered op may write to any of them.
    let destination =
        |update: Op| Some(update.dyn_cast::<AnyParallelCombining>(ir)?.destination(ir));
    let written: HashSet<Value> = updates.map(destination).collect::<Option<_>>()?;
    let (arguments, mut values) = (op.carried_arguments(ir), op.initial_values(ir));
    let unwritten: Vec<bool> = arguments.iter().map(|shared| !written.contains(shared)).collect();
    unwritten.contains(&true).then_some(())?;
    let (ranges, body) = (op.ranges(ir), block_of(ir, op.body(ir)));
    for position in (0..values.len()).filter(|&position| unwritten[position]) {
        rewriter.replace_uses(arguments[position], values[position]);
    }
    rewriter
        .erase_arguments(body, |at| at.checked_sub(ranges.len()).is_some_and(|at| unwritten[at]));
    let results = op.rebuild(rewriter, &ranges, &unmarked(&values, &unwritten));
    let changing = values.iter_mut().zip(unwritten).filter(|(_, unwritten)| !unwritten);
    changing.zip(results).for_each(|((value, _), result)| *value = result);
    rewriter.replace_op(op, &values);
    Some(())
}

/// Removes a loop over no points, and the dimensions that have one value. A loop that is mapped
/// to hardware, or that would have no dimension left for its updates, keeps its shape.
pub fn shrink_forall<'c>(op: ForallOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let (ranges, shared, body) = (op.ranges(ir), op.initial_values(ir), block_of(ir, op.body(ir)));
    let is_mapped = op.mapping(ir).is_some_and(|mapping| !mapping.values().is_empty());
    if !is_mapped && op.trip_count(ir) == Some(0) {
        rewriter.replace_op(op, &shared);
        return Some(());
    }
    let fixed = single_valued(ir, &ranges);
    let rest = unmarked(&ranges, &fixed);
    let has_updates = op.in_parallel_op(ir).has_updates(ir);
    if is_mapped || if rest.is_empty() { has_updates } else { rest.len() == ranges.len() } {
        return pin_indices(rewriter, body, &ranges, &fixed).then_some(());
    }
    remove_indices(rewriter, body, &ranges, &fixed);
    let results = if rest.is_empty() {
        splice_grid_point(rewriter, body, InsertPoint::Before(*op), &shared, &[]);
        shared
    } else {
        op.rebuild(rewriter, &rest, &shared)
    };
    rewriter.replace_op(op, &results);
    Some(())
}

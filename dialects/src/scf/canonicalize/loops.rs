//! `scf.for` and `scf.while`.

use super::{is_from, is_idle, replace_by_block, replace_within};
use crate::arith::{CmpIOp, ConstantOp};
use crate::cf::edit::assume;
use crate::scf::edit::splice;
use crate::scf::{ForOp, IfOp, WhileOp, block_of, terminator_of, types_of, yielded};
use dialekt::prelude::*;
use std::collections::HashSet;

/// Removes a loop that runs never or once, or that only yields values from outside.
pub fn remove_trivial_loop<'c>(op: ForOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let (ir, body) = (&**rewriter, op.body(rewriter));
    let results = match op.trip_count(ir)? {
        0 => op.initial_values(ir),
        1 => {
            let arguments: Vec<_> = [op.lower_bound(ir)].into_iter().chain(op.inits(ir)).collect();
            replace_by_block(rewriter, *op, block_of(rewriter, body), &arguments);
            return Some(());
        }
        _ => Some(yielded(ir, body))
            .filter(|values| is_idle(ir, body) && !values.iter().any(|&v| is_from(ir, body, v)))?,
    };
    rewriter.replace_op(op, &results);
    Some(())
}

impl<'c> WhileOp<'c> {
    /// What the condition passes on, each with the argument that gets it.
    fn passed(self, ir: &Ir<'c>) -> Vec<(Value, Value)> {
        self.condition_op(ir).values(ir).zip(self.after(ir).arguments(ir)).collect()
    }

    /// Moves the first region to a new loop, whose condition passes on `values`. Returns the
    /// loop's results, and the empty block of its second region.
    fn pass_instead(
        self,
        rewriter: &mut Rewriter<'_, 'c>,
        values: &[Value],
    ) -> (Vec<Value>, Block) {
        self.condition_op(rewriter).set_values(rewriter, values);
        let (inits, types) = (self.initial_values(rewriter), types_of(rewriter, values));
        let new = Self::build(rewriter, &inits, &types);
        let (from, to) = (self.before(rewriter), new.before(rewriter));
        rewriter.move_blocks(from, to, None);
        (new.outputs(rewriter).to_vec(), rewriter.append_block(new.after(rewriter), &types))
    }
}

/// A condition that is passed to the second region is true there.
pub fn assume_condition<'c>(op: WhileOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let condition = op.condition_op(ir).condition(ir);
    let copies = op.passed(ir).into_iter().filter(|&(value, _)| value == condition);
    let uses: Vec<_> = copies.flat_map(|(_, argument)| argument.uses(ir)).collect();
    assume(rewriter, &uses, true).then_some(())
}

/// The comparison that is the condition holds when the second region repeats it.
pub fn assume_comparison<'c>(op: WhileOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let test = op.condition_op(ir).condition(ir).defined_by::<CmpIOp>(ir)?;
    let mut known = Vec::new();
    for (value, argument) in op.passed(ir) {
        for found in argument.uses(ir) {
            let Some(repeat) = found.op.dyn_cast::<CmpIOp>(ir) else { continue };
            let (side, other) = (found.index, 1 - found.index);
            let holds = repeat.predicate(ir) == test.predicate(ir);
            if test.operand(ir, side) == value
                && test.operand(ir, other) == repeat.operand(ir, other)
                && (holds || repeat.predicate(ir) == test.predicate(ir).inverted())
            {
                known.push((repeat, holds));
            }
        }
    }
    for &(repeat, holds) in &known {
        rewriter.replace_with(repeat, |builder| ConstantOp::bool(builder, holds));
    }
    (!known.is_empty()).then_some(())
}

/// A condition that passes on the arguments of its region does so in their order.
pub fn align_arguments<'c>(op: WhileOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let (before, values) = (block_of(ir, op.before(ir)), op.condition_op(ir).values(ir));
    let position = |value: Value| match value.definition(ir) {
        Definition::Argument(block, index) if block == before => Some(index),
        _ => None,
    };
    let order: Vec<usize> = values.map(position).collect::<Option<_>>()?;
    let arguments = before.arguments(ir).to_vec();
    let is_shuffle = order.len() == arguments.len()
        && !order.is_sorted()
        && order.iter().collect::<HashSet<_>>().len() == order.len();
    is_shuffle.then_some(())?;
    let (results, after) = op.pass_instead(rewriter, &arguments);
    let shuffled = |values: &[Value]| order.iter().map(|&index| values[index]).collect::<Vec<_>>();
    let (old, received) =
        (block_of(rewriter, op.after(rewriter)), after.arguments(rewriter).to_vec());
    rewriter.merge_blocks(old, after, &shuffled(&received));
    rewriter.replace_op(op, &shuffled(&results));
    Some(())
}

/// An `if` on the loop's condition, just before it, runs exactly when the second region does, so
/// its ops move there.
pub fn sink_conditional<'c>(op: WhileOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let ir = &**rewriter;
    let end = op.condition_op(ir);
    let guard = end.previous(ir)?.dyn_cast::<IfOp>(ir)?;
    let (then, otherwise) = (guard.then_region(ir), guard.else_region(ir));
    (guard.condition(ir) == end.condition(ir) && is_idle(ir, otherwise)).then_some(())?;

    let origin = |value: Value| match value.definition(ir) {
        Definition::Result(owner, index) if owner == *guard => Some(index),
        _ => None,
    };
    let origins: Vec<Option<usize>> = end.values(ir).map(origin).collect();
    let on_exit = |value| {
        origin(value).map_or(value, |index| terminator_of(ir, otherwise).operand(ir, index))
    };
    let mut values: Vec<Value> = end.values(ir).map(on_exit).collect();
    let mut seen = HashSet::new();
    let used = then.ops(ir).flat_map(|op| op.post_order(ir)).flat_map(|op| op.operands(ir));
    values.extend(used.filter(|&value| is_from(ir, op.before(ir), value) && seen.insert(value)));

    let (results, after) = op.pass_instead(rewriter, &values);
    let received = after.arguments(rewriter).to_vec();
    for (&value, &argument) in values.iter().zip(&received).skip(origins.len()) {
        replace_within(rewriter, then, value, argument);
    }
    let (sunk, old) = (block_of(rewriter, then), block_of(rewriter, op.after(rewriter)));
    let made = splice(rewriter, sunk, InsertPoint::End(after), &[]);
    rewriter.erase(guard);
    let arguments = origins.iter().zip(received);
    let arguments: Vec<_> = arguments.map(|(from, own)| from.map_or(own, |at| made[at])).collect();
    rewriter.merge_blocks(old, after, &arguments);
    rewriter.replace_op(op, &results[..origins.len()]);
    Some(())
}

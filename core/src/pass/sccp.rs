//! Replacing the values that an analysis has found to be constant.

use super::{PassContext, RunPass};
use crate::analysis::dataflow::FlowGraph;
use crate::analysis::{Constants, IntRanges};
use crate::diagnostic::capture;
use crate::interfaces::{AnyInferRange, InferRange};
use crate::ir::{Definition, InsertPoint, Ir, Op, Use, Value};
use crate::op::traits::ConstantLike;
use crate::{Attribute, Result, pass};

/// Propagate constants, through branches, regions and calls.
///
/// This is sparse conditional constant propagation: what a path that is never taken would pass on
/// does not count. It leaves the branches to `canonicalize`.
#[pass(statistics(num_replaced = "Values replaced by a constant"))]
#[derive(Clone, Copy, Debug)]
pub struct Sccp;

impl<'c> RunPass<'c> for Sccp {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: Op) -> Result {
        let graph = cx.analysis::<FlowGraph>(op);
        let constants = Constants::new(cx, &graph);
        let replaced = replace_constants(cx, op, |_, value| constants.with_origin(value));
        cx.count(Self::NUM_REPLACED, replaced);
        Ok(())
    }
}

/// Simplify integer ops by the ranges of their values.
///
/// A value whose range has one member becomes a constant, as a comparison does that always holds.
/// An op that is known to give back an operand, such as the remainder of a smaller number, goes.
#[pass(statistics(num_replaced = "Values replaced"))]
#[derive(Clone, Copy, Debug)]
pub struct IntRangeOptimizations;

impl<'c> RunPass<'c> for IntRangeOptimizations {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, root: Op) -> Result {
        let (ranges, mut replaced) = (cx.analysis::<IntRanges>(root), 0);
        let inferring = root.descendants(cx).filter_map(|op| op.dyn_cast::<AnyInferRange<'c>>(cx));
        for op in inferring.collect::<Vec<_>>() {
            let operands: Option<Vec<_>> = op.operands(cx).map(|value| ranges.get(value)).collect();
            let unchanged = operands.and_then(|operands| op.unchanged_operand(cx, &operands));
            if let Some(value) = unchanged.map(|index| op.operand(cx, index))
                && value.defining_op(cx) != Some(*op)
            {
                cx.replace_op(op, &[value]);
                replaced += 1;
            }
        }
        replaced += replace_constants(cx, root, |ir, value| {
            let constant = ranges.get(value)?.to_attr(value.ty(ir))?;
            Some((constant.into(), value.defining_op(ir).or_else(|| value.users(ir).next())?))
        });
        cx.count(Self::NUM_REPLACED, replaced);
        Ok(())
    }
}

/// Replaces each used value inside `root` that has a constant, erases the ops that are then dead,
/// and returns how many values there were. With a constant comes an op whose dialect may make it.
fn replace_constants<'c>(
    ir: &mut Ir<'c>,
    root: Op,
    constant_of: impl Fn(&Ir<'c>, Value) -> Option<(Attribute<'c>, Op)>,
) -> usize {
    let mut found = Vec::new();
    for op in root.descendants(ir).filter(|op| !op.has_trait::<ConstantLike>(ir)) {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let values =
            op.results(ir).filter(|_| op != root).chain(blocks.flat_map(|it| it.arguments(ir)));
        let used = values.filter(|value| value.has_uses(ir));
        found.extend(used.filter_map(|value| Some((value, op, constant_of(ir, value)?))));
    }
    let mut replaced_uses: Vec<(Use, Value)> = Vec::new();
    found.retain(|&(value, owner, (constant, origin))| {
        let point = match value.definition(ir) {
            Definition::Result(op, _) => InsertPoint::Before(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
        };
        let (ty, location) = (value.ty(ir), value.location(ir));
        let mut builder = ir.builder(point);
        builder.use_location(location);
        let new = [owner, origin].into_iter().find_map(|op| builder.materialize(op, constant, ty));
        new.inspect(|&new| {
            replaced_uses.extend(value.uses(ir).map(|found| (found, value)));
            ir.replace_uses(value, new);
        })
        .is_some()
    });
    restore_refused_operands(ir, replaced_uses);
    for &(value, owner, _) in found.iter().rev() {
        if value.is_live(ir) && value.defining_op(ir).is_some() && owner.is_dead(ir) {
            ir.erase(owner);
        }
    }
    found.len()
}

/// A verifier may refuse a constant that it accepts as a value, such as a step of zero.
fn restore_refused_operands(ir: &mut Ir<'_>, mut replaced: Vec<(Use, Value)>) {
    replaced.sort_by_key(|(operand, _)| operand.op);
    for operands in replaced.chunk_by(|a, b| a.0.op == b.0.op) {
        let user = operands[0].0.op;
        let verify =
            || crate::op::verify_op(ir, user).and_then(|()| crate::op::verify_regions(ir, user));
        if capture(ir.context(), verify).0.is_err() {
            operands.iter().for_each(|&(operand, old)| ir.set_operand(user, operand.index, old));
        }
    }
}

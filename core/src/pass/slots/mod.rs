//! Turning memory into values.

mod accesses;
mod dominators;
mod flow;
mod inlining;
mod joins;
mod min_tree;
mod plan;
mod promote;

pub(super) use inlining::CalleeSlots;

use super::{PassContext, PassRegistry, RunPass};
use crate::interfaces::{AnyFunctionLike, AnyMemorySlot, AnyReturnsTwice, LazyLayout, MemorySlot};
use crate::ir::{Ir, Op};
use crate::op::traits::IsolatedFromAbove;
use crate::{Result, pass};

pub(super) fn register(registry: &mut PassRegistry) {
    registry.add(Mem2Reg).add(Sroa);
}

/// Replace memory slots that are only loaded and stored by values.
///
/// Where different values meet, blocks get arguments, and ops with regions get results.
#[pass(
    name = "mem2reg",
    on = AnyFunctionLike,
    statistics(
        num_promoted = "Slots replaced by values",
        num_inputs = "Block arguments and results added"
    )
)]
#[derive(Clone, Copy, Debug)]
pub struct Mem2Reg;

impl<'c> RunPass<'c, AnyFunctionLike<'c>> for Mem2Reg {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, function: AnyFunctionLike<'c>) -> Result {
        for frame in Frame::all_in(cx, *function) {
            let counts = promote::promote_all(cx, &frame);
            cx.count(Self::NUM_PROMOTED, counts.slots);
            cx.count(Self::NUM_INPUTS, counts.inputs);
        }
        Ok(())
    }
}

/// Split memory slots that hold aggregates into a slot for each part that is used.
#[pass(on = AnyFunctionLike, statistics(num_split = "Slots split"))]
#[derive(Clone, Copy, Debug)]
pub struct Sroa;

impl<'c> RunPass<'c, AnyFunctionLike<'c>> for Sroa {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, function: AnyFunctionLike<'c>) -> Result {
        for Frame { root, slots, .. } in Frame::all_in(cx, *function) {
            let target = LazyLayout::at(root);
            let split = slots.into_iter().filter(|slot| slot.split(cx, &target)).count();
            cx.count(Self::NUM_SPLIT, split);
        }
        Ok(())
    }
}

/// A function or an isolated op inside it, without what the isolated ops inside that hold.
struct Frame<'c> {
    root: Op,
    slots: Vec<AnyMemorySlot<'c>>,
    /// The ops with regions, outer and earlier ones first.
    nests: Vec<Op>,
    /// The ops that may be asked whether they return twice.
    calls: Vec<AnyReturnsTwice<'c>>,
}

impl<'c> Frame<'c> {
    /// Those that have slots.
    fn all_in(ir: &Ir<'c>, function: Op) -> Vec<Self> {
        let (mut frames, mut roots) = (Vec::new(), vec![function]);
        while let Some(root) = roots.pop() {
            let mut frame = Self { root, slots: Vec::new(), nests: Vec::new(), calls: Vec::new() };
            let mut ops = root.descendants(ir);
            ops.next();
            while let Some(op) = ops.next() {
                frame.calls.extend(op.dyn_cast::<AnyReturnsTwice<'c>>(ir));
                if op.regions(ir).is_empty() {
                    let slot = op.dyn_cast::<AnyMemorySlot<'c>>(ir);
                    frame.slots.extend(slot.filter(|_| op.results(ir).len() == 1));
                } else if op.has_trait::<IsolatedFromAbove>(ir) {
                    roots.push(op);
                    ops.skip_nested();
                } else {
                    frame.nests.push(op);
                }
            }
            frames.extend((!frame.slots.is_empty()).then_some(frame));
        }
        frames
    }
}

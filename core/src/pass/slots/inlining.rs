//! Inlining must not make a loop take more of the stack in each iteration.

use crate::interfaces::{
    AnyFunctionLike, AnyLoopLike, AnyMemorySlot, AnyRegionBranch, LoopLike, MemorySlot,
    SlotInlining,
};
use crate::ir::{Block, InsertPoint, Ir, Op, Region};
use crate::op::traits::{AutomaticAllocationScope, IsolatedFromAbove};

/// What the slots that end with a callee ask of a call.
#[derive(Clone, Copy, Default)]
pub(in crate::pass) struct CalleeSlots {
    some_move: bool,
    some_stay: bool,
}

/// Whether the slots in an op's regions end with them.
fn is_scope(ir: &Ir<'_>, op: Op) -> bool {
    op.has_trait::<AutomaticAllocationScope>(ir)
        || op.has_trait::<IsolatedFromAbove>(ir)
        || op.isa::<AnyFunctionLike<'_>>(ir)
}

/// The start of the scope around the conditionals and sequential loops that hold `call`. The
/// iterations of a parallel loop each keep their own slots.
fn home_of(ir: &Ir<'_>, call: Op) -> Option<Block> {
    let runs_in_turn = |op: Op| match op.dyn_cast::<AnyLoopLike<'_>>(ir) {
        Some(repeated) => repeated.yielded_values(ir).is_some(),
        None => op.isa::<AnyRegionBranch<'_>>(ir) && !is_scope(ir, op),
    };
    let outermost = call.ancestors(ir).find(|op| !op.parent(ir).is_some_and(runs_in_turn))?;
    outermost
        .parent_region(ir)?
        .entry(ir)
        .filter(|_| outermost.parent(ir).is_some_and(|op| is_scope(ir, op)))
}

/// Whether `call` runs at most once in its scope.
fn runs_once(ir: &Ir<'_>, call: Op) -> bool {
    for op in call.ancestors(ir) {
        let Some(parent) = op.block(ir).filter(|it| it.is_entry(ir)).and(op.parent(ir)) else {
            break;
        };
        if is_scope(ir, parent) {
            return !parent.isa::<AnyLoopLike<'_>>(ir);
        } else if !parent.runs_one_region_once(ir) {
            break;
        }
    }
    false
}

impl CalleeSlots {
    pub(in crate::pass) fn of(ir: &Ir<'_>, body: Region) -> Self {
        let mut slots = Self::default();
        for top in body.ops(ir) {
            let mut ops = top.descendants(ir);
            while let Some(op) = ops.next() {
                match op.dyn_cast::<AnyMemorySlot<'_>>(ir).map(|slot| slot.inlining(ir)) {
                    Some(SlotInlining::Hoist) if op.block(ir) == body.entry(ir) => {
                        slots.some_move = true
                    }
                    Some(SlotInlining::Hoist | SlotInlining::Stay) => slots.some_stay = true,
                    None if !op.regions(ir).is_empty() && is_scope(ir, op) => ops.skip_nested(),
                    Some(SlotInlining::Adapted) | None => {}
                }
            }
        }
        slots
    }

    pub(in crate::pass) fn allow(self, ir: &Ir<'_>, call: Op) -> bool {
        (!self.some_move || home_of(ir, call).is_some()) && (!self.some_stay || runs_once(ir, call))
    }

    /// Moves the slots of a copy of the callee to the start of the caller.
    pub(in crate::pass) fn hoist(self, ir: &mut Ir<'_>, call: Op, copy: Region) {
        let Some(home) = self.some_move.then(|| home_of(ir, call)).flatten() else { return };
        let moves = |op: &Op| {
            op.dyn_cast::<AnyMemorySlot<'_>>(ir)
                .is_some_and(|it| it.inlining(ir) == SlotInlining::Hoist)
        };
        let entry = copy.entry(ir).into_iter().flat_map(|block| block.ops(ir));
        let slots: Vec<Op> = entry.filter(moves).collect();
        slots.into_iter().rev().for_each(|slot| ir.move_op(slot, InsertPoint::Start(home)));
    }
}

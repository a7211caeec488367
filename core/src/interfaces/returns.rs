//! Which ops of a nested region may return from the function around them.

use super::{AnyCallable, AnyInliner, AnyRegionBranch, AnyRegionTerminator, Inliner};
use crate::ir::{Ir, Op};
use crate::op::OpName;
use crate::op::traits::{IsolatedFromAbove, ReturnLike, Terminator};
use hashbrown::{HashMap, HashSet};

impl Op {
    /// The [`Inliner`] of its dialect, if it is registered and the dialect has one.
    pub(crate) fn inliner<'c>(self, ir: &Ir<'c>) -> Option<AnyInliner<'c>> {
        self.name(ir).def().and(self.name(ir).dialect())?.dyn_cast()
    }

    /// Whether its dialect says that control never goes on from this terminator.
    pub(crate) fn is_dead_end(self, ir: &Ir<'_>) -> bool {
        self.inliner(ir).is_some_and(|inliner| inliner.is_dead_end(ir, self))
    }
}

fn is_function(ir: &Ir<'_>, op: Op) -> bool {
    op.has_trait::<IsolatedFromAbove>(ir) || op.isa::<AnyCallable<'_>>(ir)
}

/// Remembers what it has found out, so that a deep nest is climbed once.
#[derive(Default)]
pub(crate) struct ReturnFinder<'c> {
    /// For an op with regions, itself or the nearest op around it that is isolated or callable.
    functions: HashMap<Op, Op>,
    /// The kinds of op that the blocks of each of those end in.
    exits: HashMap<Op, HashSet<OpName<'c>>>,
}

impl<'c> ReturnFinder<'c> {
    /// The function that an op may leave although it does not end one of the function's own blocks.
    pub(crate) fn may_return_from(&mut self, ir: &Ir<'c>, op: Op) -> Option<Op> {
        let (name, inliner) = (op.name(ir), op.inliner(ir));
        let is_last = op.next(ir).is_none();
        let may_leave = is_last
            && name.might_have_trait::<Terminator>()
            && op.successors(ir).len() == 0
            || inliner
                .map_or(name.has_trait::<ReturnLike>(), |it| it.returned_values(ir, op).is_some());
        let stays = |inliner: AnyInliner<'c>| {
            inliner.is_dead_end(ir, op) || inliner.yields_to_parent(ir, op)
        };
        let parent = op.parent(ir).filter(|_| may_leave && !inliner.is_some_and(stays))?;
        let function = self.function_around(ir, parent).filter(|&it| it != parent || !is_last)?;

        let is_implicit = parent.name(ir).traits().iter().any(|known| {
            known.implicit_terminator.is_some_and(|terminator| terminator(ir.context()) == name)
        });
        let is_declared_yield = is_last
            && (name.declares_parent()
                || is_implicit
                || op.isa::<AnyRegionTerminator<'c>>(ir)
                || parent.isa::<AnyRegionBranch<'c>>(ir));
        let exits = self.exits.entry(function).or_insert_with(|| {
            let blocks = function.regions(ir).iter().flat_map(|region| region.blocks(ir));
            blocks.filter_map(|block| Some(block.last_op(ir)?.name(ir))).collect()
        });
        (!is_declared_yield || exits.contains(&name)).then_some(function)
    }

    fn function_around(&mut self, ir: &Ir<'c>, op: Op) -> Option<Op> {
        let mut passed = Vec::new();
        let function = op.ancestors(ir).find_map(|op| {
            passed.push(op);
            self.functions.get(&op).copied().or(is_function(ir, op).then_some(op))
        })?;
        self.functions.extend(passed.into_iter().map(|op| (op, function)));
        Some(function)
    }
}

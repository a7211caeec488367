//! Finds the ops and values that effects depend on.

use super::scope::Scope;
use crate::interfaces::{AnyBranch, Branch};
use crate::ir::{Definition, Ir, Op, Value};
use crate::op::traits::{NoMemoryEffect, RecursiveMemoryEffects};
use crate::sparse_map::SparseVec;
use smallvec::SmallVec;

#[derive(Clone, Copy, Default)]
struct OpMarks {
    is_live: bool,
    has_effect: bool,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_live: bool,
    /// The backward sweep has yet to come to its definition.
    is_ahead: bool,
}

/// Everything is dead until an op that has to stay is found to need it.
#[derive(Default)]
pub(super) struct Liveness {
    ops: SparseVec<OpMarks>,
    values: SparseVec<Marks>,
    /// Live values whose definitions the sweep has passed.
    pending: Vec<Value>,
    /// By the index of a block argument, the last of what branches pass to it.
    last_incoming: SparseVec<Option<u32>>,
    /// Each passed value, with the one before it to the same argument.
    incoming: Vec<(Value, Option<u32>)>,
}

impl Liveness {
    pub(super) fn of(ir: &Ir<'_>, scope: &Scope) -> Self {
        let (mut live, mut effects, mut inside) = (Self::default(), Vec::new(), Vec::new());
        live.ops.replace(scope.root.index(), OpMarks { is_live: true, has_effect: true });
        for op in scope.ops(ir).skip(1) {
            inside.push(op);
            defined_at(ir, op, |value| live.values.get_mut(value.index()).is_ahead = true);
            if op.is_structural(ir) {
                live.keep_op(ir, op);
            }
            effects.clear();
            let is_harmless = op.has_trait::<NoMemoryEffect>(ir) && !op.may_not_end(ir)
                || op.own_effects(ir, &mut effects) && op.leaves_no_trace(ir, &effects);
            // Effects are passed upwards, so that no op is asked again for each op around it.
            let mut holder = Some(op).filter(|_| !is_harmless);
            while let Some(op) = holder.filter(|op| !live.ops.get(op.index()).has_effect) {
                live.ops.get_mut(op.index()).has_effect = true;
                live.keep_op(ir, op);
                holder =
                    op.parent(ir).filter(|outer| outer.has_trait::<RecursiveMemoryEffects>(ir));
            }
        }
        // Uses mostly follow definitions, so going backwards finds nearly all in the order of memory.
        for &op in inside.iter().rev() {
            defined_at(ir, op, |value| {
                live.values.get_mut(value.index()).is_ahead = false;
                if live.has_value(value) {
                    live.keep_sources(ir, value);
                }
            });
        }
        while let Some(value) = live.pending.pop() {
            live.keep_sources(ir, value);
        }
        live
    }

    #[inline]
    pub(super) fn has_op(&self, op: Op) -> bool {
        self.ops.get(op.index()).is_live
    }

    #[inline]
    pub(super) fn has_value(&self, value: Value) -> bool {
        self.values.get(value.index()).is_live
    }

    #[inline]
    fn keep(&mut self, value: Value) {
        let marks = self.values.get_mut(value.index());
        if !std::mem::replace(&mut marks.is_live, true) && !marks.is_ahead {
            self.pending.push(value);
        }
    }

    #[inline]
    fn keep_sources(&mut self, ir: &Ir<'_>, value: Value) {
        if let Definition::Result(op, _) = value.definition(ir) {
            return self.keep_op(ir, op);
        }
        let mut next = self.last_incoming.get(value.index());
        while let Some((passed, earlier)) = next.map(|index| self.incoming[index as usize]) {
            self.keep(passed);
            next = earlier;
        }
    }

    #[inline]
    fn keep_op(&mut self, ir: &Ir<'_>, op: Op) {
        if std::mem::replace(&mut self.ops.get_mut(op.index()).is_live, true) {
            return;
        }
        match (op.successors(ir).len() > 0).then(|| op.dyn_cast::<AnyBranch<'_>>(ir)).flatten() {
            Some(branch) => self.keep_branch(ir, branch),
            None => {
                let arguments = op.successors(ir).flat_map(|successor| successor.arguments(ir));
                op.operands(ir).chain(arguments).for_each(|value| self.keep(value));
            }
        }
    }

    /// What a branch only passes on is needed if the argument that receives it is.
    fn keep_branch<'c>(&mut self, ir: &Ir<'c>, branch: AnyBranch<'c>) {
        let mut passed_on = SmallVec::<[Value; 4]>::new();
        for (operands, successor) in
            branch.successor_operands(ir).into_iter().zip(branch.successors(ir))
        {
            for (passed, argument) in operands.zip(successor.arguments(ir)) {
                passed_on.push(passed);
                let place = Some(self.incoming.len() as u32);
                self.incoming.push((passed, self.last_incoming.replace(argument.index(), place)));
            }
        }
        let mut operands: SmallVec<[Value; 4]> = branch.operands(ir).collect();
        for values in [&mut operands, &mut passed_on] {
            values.sort_by_key(|value| value.index());
        }
        let mut passed_on = passed_on.iter().map(|value| value.index()).peekable();
        for operand in operands {
            while passed_on.next_if(|&passed| passed < operand.index()).is_some() {}
            if passed_on.next_if_eq(&operand.index()).is_none() {
                self.keep(operand);
            }
        }
    }
}

/// Visits an op's results, and then the arguments of its block if it is the first there.
#[inline(always)]
fn defined_at(ir: &Ir<'_>, op: Op, mut visit: impl FnMut(Value)) {
    op.results(ir).for_each(&mut visit);
    if let Some(block) = op.block(ir).filter(|block| block.first_op(ir) == Some(op)) {
        block.arguments(ir).for_each(visit);
    }
}

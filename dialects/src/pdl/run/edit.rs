//! The edits of one rewrite. New ops are made at once and checked. Ops are replaced and erased
//! only at the end, when the IR is known to survive that, so an error can leave all as it was.

use dialekt::ir::{Dominance, Use};
use dialekt::prelude::*;
use std::collections::{HashMap, HashSet};

pub(super) struct Edit<'c> {
    block: Block,
    /// The op that new ones go before, or nothing at the end of the block.
    next: Option<Op>,
    location: Location<'c>,
    /// Values of other blocks that are known to reach this one. Asking for dominance would take
    /// time for each block of the region, in each rewrite.
    in_reach: HashSet<Value>,
    dominance: Dominance,
    made: Vec<Op>,
    /// The ops that go, each with the place in the pattern that says so.
    removed: Vec<(Op, Location<'c>)>,
    replacements: HashMap<Value, Value>,
}

impl<'c> Edit<'c> {
    /// `upstream` are ops whose operands reach the block of `first`.
    pub(super) fn new(
        ir: &Ir<'c>,
        first: Op,
        location: Location<'c>,
        upstream: impl Iterator<Item = Op>,
    ) -> Result<Self> {
        let Some(block) = first.block(ir) else { bail!("an op in no block cannot be rewritten") };
        let operands = upstream.flat_map(|op| op.operands(ir));
        let in_reach = operands.filter(|value| value.block(ir) != Some(block)).collect();
        let (dominance, made, removed, replacements) = Default::default();
        Ok(Self {
            block,
            next: Some(first),
            location,
            in_reach,
            dominance,
            made,
            removed,
            replacements,
        })
    }

    /// A builder where the next op goes. A native function may have erased what was there.
    pub(super) fn builder<'a>(&self, ir: &'a mut Ir<'c>) -> Builder<'a, 'c> {
        let point = match self.next {
            Some(next) if next.is_live(ir) => InsertPoint::Before(next),
            None if self.block.is_live(ir) => InsertPoint::End(self.block),
            _ => InsertPoint::Detached,
        };
        let mut builder = ir.builder(point);
        builder.use_location(self.location);
        builder
    }

    fn reaches(&self, ir: &Ir<'c>, value: Value, user: Op) -> bool {
        user.block(ir) == Some(self.block) && self.in_reach.contains(&value)
            || self.dominance.value_dominates(ir, value, user)
    }

    /// Makes an op, further down the block if an operand is defined there.
    pub(super) fn create(
        &mut self,
        ir: &mut Ir<'c>,
        mut state: OpState<'c>,
        infers_types: bool,
    ) -> Result<Op> {
        let name = state.name();
        ensure!(
            self.builder(ir).current_block() == Some(self.block),
            "the rewrite makes '{name}' where a native function has erased the root"
        );
        for definer in state.operands.iter().filter_map(|operand| operand.defining_op(ir)) {
            let is_below = |next: Op| next == definer || next.is_before(ir, definer);
            if definer.block(ir) == Some(self.block) && self.next.is_some_and(is_below) {
                self.next = definer.next(ir);
            }
        }
        state.regions.extend((0..name.min_regions()).map(|_| ir.new_region()));
        let mut builder = self.builder(ir);
        if name.has_trait::<Terminator>() {
            builder.set_point(InsertPoint::End(self.block));
        }
        // The fault is the pattern's, so only the words of the error are kept.
        let invalid = |error: Error| {
            Error::new(format_args!("the rewrite makes an invalid '{name}': {}", error.message()))
        };
        let op = match infers_types {
            true => builder.insert_inferred(&state).map_err(invalid)?,
            false => builder.insert(&state),
        };
        self.made.push(op);
        if let Some(index) = op.operands(ir).position(|operand| !self.reaches(ir, operand, op)) {
            bail!("the rewrite makes '{name}' where its operand #{index} is not defined");
        }
        ir.verify(op).map_err(invalid)?;
        Ok(op)
    }

    pub(super) fn replace(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        values: &[Value],
        source: Location<'c>,
    ) -> Result {
        let (name, results, given) = (op.name(ir), op.results(ir).len(), values.len());
        ensure!(
            results == given,
            "the rewrite replaces '{name}', which has {results} results, by {given} values"
        );
        for (result, &value) in op.results(ir).zip(values) {
            self.replacements.entry(result).or_insert(value);
        }
        self.erase(op, source);
        Ok(())
    }

    /// Two handles may stand for one op, so it may come twice.
    pub(super) fn erase(&mut self, op: Op, source: Location<'c>) {
        self.removed.push((op, source));
    }

    /// Replaces and erases the ops, unless that would break the IR.
    pub(super) fn commit(&mut self, ir: &mut Ir<'c>) -> Result {
        let mut gone = HashSet::new();
        let mut removed = std::mem::take(&mut self.removed);
        removed.retain(|&(op, _)| op.is_live(ir) && gone.insert(op));
        let goes = |ir: &Ir<'c>, op: Op| op.ancestors(ir).any(|op| gone.contains(&op));
        removed.retain(|(op, _)| !op.parent(ir).is_some_and(|parent| goes(ir, parent)));
        self.check_terminators(ir, &removed, &gone)?;

        let mut changes = Vec::new();
        for &(op, source) in &removed {
            let name = op.name(ir);
            for result in op.results(ir) {
                let value = self.replacement(result).filter(|value| value.is_live(ir));
                let holder =
                    |value: Value| value.defining_op(ir).or_else(|| value.block(ir)?.parent(ir));
                let value = value.filter(|&value| !holder(value).is_some_and(|op| goes(ir, op)));
                let reaches_all = value.is_some_and(|value| self.reaches(ir, value, op));
                for found in result.uses(ir).filter(|found| !goes(ir, found.op)) {
                    let fault = match value {
                        Some(value) if reaches_all || self.reaches(ir, value, found.op) => {
                            changes.push((found, result, value, source));
                            continue;
                        }
                        Some(_) => "but the new value is not defined at a use of the old one",
                        None => "but a result is still used, and no value that stays replaces it",
                    };
                    let error = Error::new(format_args!("the rewrite removes '{name}', {fault}"));
                    return Err(error.at(source).note(found.op.location(ir), "this is the use"));
                }
            }
        }
        changes.iter().for_each(|&(at, _, new, _)| ir.set_operand(at.op, at.index, new));
        if let Err(error) = check_retyped_users(ir, &changes) {
            changes.iter().for_each(|&(at, old, ..)| ir.set_operand(at.op, at.index, old));
            return Err(error);
        }
        ir.erase_all(&removed.iter().map(|&(op, _)| op).collect::<Vec<_>>(), &[]);
        Ok(())
    }

    /// What replaces a result in the end, since that may be replaced in turn, even in a circle.
    fn replacement(&self, result: Value) -> Option<Value> {
        let next = |value: &Value| self.replacements.get(value).copied();
        std::iter::successors(next(&result), next).take(self.replacements.len()).last()
    }

    /// Each block must still end in a terminator, and have no other.
    fn check_terminators(
        &self,
        ir: &Ir<'c>,
        removed: &[(Op, Location<'c>)],
        gone: &HashSet<Op>,
    ) -> Result {
        let stays = |op: &Op| !gone.contains(op);
        let last_from =
            |op: Option<Op>| std::iter::successors(op, |op| op.previous(ir)).find(stays);
        for &(op, source) in removed.iter().filter(|(op, _)| op.has_trait::<Terminator>(ir)) {
            let last = last_from(op.block(ir).and_then(|block| block.last_op(ir)));
            if !last.is_some_and(|last| last.name(ir).might_have_trait::<Terminator>()) {
                let name = op.name(ir);
                let message =
                    format!("the rewrite removes '{name}', and makes no other terminator");
                return Err(Error::new(message).at(source));
            }
        }
        let is_end = |op: &Op| op.is_live(ir) && op.has_trait::<Terminator>(ir);
        for end in self.made.iter().copied().filter(is_end).filter(stays) {
            let is_second = last_from(end.previous(ir)).is_some_and(|op| is_end(&op));
            ensure!(!is_second, "the rewrite makes '{}' after another terminator", end.name(ir));
        }
        Ok(())
    }

    /// Erases the new ops, but for those that a native function has found a use for.
    pub(super) fn undo(&mut self, ir: &mut Ir<'c>) {
        for op in self.made.drain(..).rev() {
            if op.is_live(ir) && !op.has_uses(ir) {
                ir.erase(op);
            }
        }
    }
}

/// An op that now has an operand of another type must still be valid. What a terminator passes on
/// is checked by the op around it.
fn check_retyped_users<'c>(ir: &Ir<'c>, changes: &[(Use, Value, Value, Location<'c>)]) -> Result {
    let mut checked = HashSet::new();
    for &(Use { op: user, .. }, old, new, source) in changes {
        let (old, new) = (old.ty(ir), new.ty(ir));
        let judge = user.parent(ir).filter(|_| user.has_trait::<Terminator>(ir)).unwrap_or(user);
        if old != new
            && checked.insert(judge)
            && let Err(error) = ir.verify(judge)
        {
            let message =
                format_args!("the rewrite replaces a value of type `{old}` by one of type `{new}`");
            return Err(Error::new(message).at(source).note(user.location(ir), error.message()));
        }
    }
    Ok(())
}

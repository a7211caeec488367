//! What an op does besides computing its results.
//!
//! Most ops say it with traits ([`Pure`](crate::op::traits::Pure), [`RecursiveMemoryEffects`], ...)
//! or on their fields (`#[field(reads)]`). An op that says nothing may do anything.

use crate::interface;
use crate::ir::{Ir, Op, Value};
use crate::op::traits::*;

/// A way of touching memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    /// Making new memory.
    Allocate,
    /// Releasing memory.
    Free,
    /// Reading.
    Read,
    /// Writing.
    Write,
}

/// One effect of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// What is done.
    pub kind: EffectKind,
    /// The value that stands for the memory, or nothing if it may be any.
    pub on: Option<Value>,
}

/// An op whose effects depend on its attributes or types.
#[interface(op)]
pub trait MemoryEffects<'c> {
    /// Adds its effects. It has no others.
    fn memory_effects(self, ir: &Ir<'c>, effects: &mut Vec<Effect>);
}

/// An op that has undefined behaviour, or does not end, for some operands only.
#[interface(op)]
pub trait ConditionallySpeculatable<'c> {
    /// Whether it is safe to run as it stands, the ops inside it aside.
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool;
}

impl Op {
    /// Adds the op's own effects, and returns whether it has declared them.
    pub(crate) fn own_effects(self, ir: &Ir<'_>, effects: &mut Vec<Effect>) -> bool {
        let (name, before) = (self.name(ir), effects.len());
        let Some(def) = name.def() else { return false };
        if name.has_trait::<NoMemoryEffect>() {
            return true;
        }
        if let Some(op) = self.dyn_cast::<AnyMemoryEffects<'_>>(ir) {
            op.memory_effects(ir, effects);
            return true;
        }
        let operands = def
            .operands
            .iter()
            .enumerate()
            .map(|(index, field)| (field, self.operand_field(ir, index)));
        let results = def
            .results
            .iter()
            .enumerate()
            .map(|(index, field)| (field, self.result_field(ir, index)));
        let mut declared = name.has_trait::<RecursiveMemoryEffects>();
        for (field, values) in
            operands.chain(results).filter(|(field, _)| !field.effects.is_empty())
        {
            declared = true;
            effects.extend(values.flat_map(|on| {
                field.effects.iter().map(move |&kind| Effect { kind, on: Some(on) })
            }));
        }
        let anywhere = [
            (name.has_trait::<ReadsMemory>(), EffectKind::Read),
            (name.has_trait::<WritesMemory>(), EffectKind::Write),
        ];
        effects.extend(
            anywhere.into_iter().filter_map(|(has, kind)| has.then_some(Effect { kind, on: None })),
        );
        declared || effects.len() > before
    }

    /// Whether `accept` holds for the effects of this op and of each op inside that counts
    /// towards them. It does not if any of those are unknown.
    fn all_effects(self, ir: &Ir<'_>, mut accept: impl FnMut(Op, &[Effect]) -> bool) -> bool {
        let (mut ops, mut effects) = (self.descendants(ir), Vec::new());
        while let Some(op) = ops.next() {
            effects.clear();
            if !op.own_effects(ir, &mut effects) || !accept(op, &effects) {
                return false;
            }
            if !op.has_trait::<RecursiveMemoryEffects>(ir) {
                ops.skip_nested();
            }
        }
        true
    }

    /// Its effects, those of the ops inside included, or nothing if they are unknown.
    pub fn effects(self, ir: &Ir<'_>) -> Option<Vec<Effect>> {
        let mut all = Vec::new();
        let known = self.all_effects(ir, |_, effects| {
            all.extend(effects);
            true
        });
        known.then_some(all)
    }

    /// Whether it is known to have no effects.
    #[inline]
    pub fn is_effect_free(self, ir: &Ir<'_>) -> bool {
        self.has_trait::<NoMemoryEffect>(ir)
            || self.all_effects(ir, |_, effects| effects.is_empty())
    }

    /// Whether it can run where it would not have, without undefined behaviour.
    pub fn is_speculatable(self, ir: &Ir<'_>) -> bool {
        let mut ops = self.descendants(ir);
        while let Some(op) = ops.next() {
            let is_recursive = op.has_trait::<RecursivelySpeculatable>(ir);
            let is_safe = match op.dyn_cast::<AnyConditionallySpeculatable<'_>>(ir) {
                Some(conditional) => conditional.is_safe_to_speculate(ir),
                None => is_recursive || op.has_trait::<AlwaysSpeculatable>(ir),
            };
            if !is_safe || is_recursive && op.may_not_end(ir) {
                return false;
            }
            if !is_recursive {
                ops.skip_nested();
            }
        }
        true
    }

    /// Whether it could be erased if its results were unused: it only reads, or works on memory
    /// that it allocates, is sure to end, and is neither a terminator nor a symbol.
    #[inline]
    pub fn is_removable(self, ir: &Ir<'_>) -> bool {
        !self.is_structural(ir)
            && (self.has_trait::<NoMemoryEffect>(ir) && !self.may_not_end(ir)
                || self.all_effects(ir, |op, effects| op.leaves_no_trace(ir, effects)))
    }

    /// Whether it has to stay whatever it holds and whoever uses it. Ending a block does not count.
    pub(crate) fn has_own_effect(self, ir: &Ir<'_>) -> bool {
        let mut effects = Vec::new();
        self.has_trait::<Symbol>(ir)
            || !(self.own_effects(ir, &mut effects) && self.leaves_no_trace(ir, &effects))
    }

    /// Whether it may be a terminator, or is a symbol.
    #[inline]
    pub(crate) fn is_structural(self, ir: &Ir<'_>) -> bool {
        let name = self.name(ir);
        name.might_have_trait::<Terminator>() || name.has_trait::<Symbol>()
    }

    /// Whether these effects of it only read, or work on memory that it allocates, and it ends.
    pub(crate) fn leaves_no_trace(self, ir: &Ir<'_>, effects: &[Effect]) -> bool {
        let is_own = |value: Value| {
            value.defining_op(ir) == Some(self)
                && effects.contains(&Effect { kind: EffectKind::Allocate, on: Some(value) })
        };
        effects
            .iter()
            .all(|effect| effect.kind == EffectKind::Read || effect.on.is_some_and(is_own))
            && !self.may_not_end(ir)
    }

    /// Whether its results are unused and it [is removable](Self::is_removable).
    #[inline]
    pub fn is_dead(self, ir: &Ir<'_>) -> bool {
        !self.has_uses(ir) && self.is_removable(ir)
    }
}

//! Running folds, and making ops for their constants.

use crate::ir::{Builder, Ir, IrMap, Op, Value};
use crate::op::traits::ConstantLike;
use crate::op::{FoldResult, Folded};
use crate::{Attribute, Type, interface};
use hashbrown::HashMap;
use smallvec::SmallVec;
use std::panic::{self, AssertUnwindSafe};

/// A dialect that folds those of its ops whose own folds and traits find nothing.
#[interface(dialect)]
pub trait FallbackFold<'c> {
    /// Folds an op. There is a constant, or none, for each operand.
    fn fold_op(
        self,
        ir: &mut Ir<'c>,
        op: Op,
        constants: &[Option<Attribute<'c>>],
    ) -> Option<Folded<'c>>;
}

impl<'c> Ir<'c> {
    /// Runs an op's fold, then those of its traits, then its dialect's, until one finds something.
    /// The op may be changed in place; replacing it is left to the caller.
    #[inline]
    pub fn fold(&mut self, op: impl Into<Op>) -> Option<Folded<'c>> {
        let op = op.into();
        self.run_folds(op, &self.constant_operands(op))
    }

    fn constant_operands(&self, op: Op) -> SmallVec<[Option<Attribute<'c>>; 4]> {
        let mut constants = SmallVec::new();
        for operand in op.operands(self) {
            constants.push(operand.constant(self));
        }
        constants
    }

    /// What an op would fold to. It is not edited: see [`fold_with`](Self::fold_with).
    pub fn would_fold(&mut self, op: impl Into<Op>) -> Option<Folded<'c>> {
        let op = op.into();
        self.fold_with(op, &self.constant_operands(op))
    }

    /// What an op would fold to if its operands had these values. The IR stays as it is, with its
    /// revision, and listeners learn of nothing. [`Folded::InPlace`] means that the op would be
    /// changed, and would then stay.
    ///
    /// # Panics
    /// Unless there is a constant, or none, for each operand.
    #[track_caller]
    pub fn fold_with(
        &mut self,
        op: impl Into<Op>,
        constants: &[Option<Attribute<'c>>],
    ) -> Option<Folded<'c>> {
        let op = op.into();
        assert_eq!(constants.len(), op.operands(self).len(), "each operand has a constant or none");
        let (checkpoint, point) = (self.checkpoint(), self.builder_before(op).point());
        let copy = self.clone_op(op, point, &mut IrMap::new());
        let folded = panic::catch_unwind(AssertUnwindSafe(|| self.fold_copy(op, copy, constants)));
        self.erase(copy);
        self.forget_changes_since(checkpoint);
        folded.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    /// Follows up what folds do in place, such as moving a constant to the right.
    fn fold_copy(
        &mut self,
        op: Op,
        copy: Op,
        given: &[Option<Attribute<'c>>],
    ) -> Option<Folded<'c>> {
        const MAX_FOLDS_IN_PLACE: usize = 8;
        let mut folded = self.run_folds(copy, given)?;
        for _ in 0..MAX_FOLDS_IN_PLACE {
            if folded != Folded::InPlace {
                break;
            }
            let known = op.operands(self).zip(given).filter_map(|(value, &it)| Some((value, it?)));
            let known: HashMap<Value, Attribute<'c>> = known.collect();
            let constant =
                |value: Value| known.get(&value).copied().or_else(|| value.constant(self));
            let constants: Vec<_> = copy.operands(self).map(constant).collect();
            let Some(next) = self.run_folds(copy, &constants) else { break };
            folded = next;
        }
        Some(folded)
    }

    fn run_folds(&mut self, op: Op, constants: &[Option<Attribute<'c>>]) -> Option<Folded<'c>> {
        let name = op.name(self);
        let hooks = name
            .def()
            .and_then(|def| def.fold)
            .into_iter()
            .chain(name.trait_folds().iter().copied());
        let folded = { hooks }.find_map(|fold| fold(self, op, constants));
        let folded = folded.or_else(|| {
            // A dialect that folds what it can evaluate would make its constants anew for ever.
            let dialect = name.dialect().filter(|_| !name.has_trait::<ConstantLike>())?;
            dialect.dyn_cast::<AnyFallbackFold<'c>>()?.fold_op(self, op, constants)
        })?;
        let Folded::Results(results) = &folded else { return Some(folded) };
        assert_eq!(
            results.len(),
            op.results(self).len(),
            "the fold of `{name}` must give one replacement for each result"
        );
        // Only unreachable code and graph regions have cycles, in which an op can fold to itself.
        let is_own = |result: &FoldResult<'c>| matches!(result, FoldResult::Value(value) if value.defining_op(self) == Some(op));
        let is_same_constant = |constant| results[0] == FoldResult::Constant(constant);
        let changes_nothing = results.iter().any(is_own)
            || name.has_trait::<ConstantLike>()
                && op.constant_value(self).is_some_and(is_same_constant);
        (!changes_nothing).then_some(folded)
    }

    /// Folds an op and replaces it by what that gives. Returns whether anything changed.
    pub fn fold_and_replace(&mut self, op: impl Into<Op>) -> bool {
        let op: Op = op.into();
        match self.fold(op) {
            None => false,
            Some(Folded::InPlace) => true,
            Some(Folded::Results(results)) => {
                let values = self.builder_before(op).materialize_results(op, &results);
                values.map(|values| self.replace_op(op, &values)).is_some()
            }
        }
    }
}

impl<'c> Builder<'_, 'c> {
    /// Makes a constant of `op`'s dialect here, if the dialect has one for this value and type.
    pub fn materialize(
        &mut self,
        op: impl Into<Op>,
        value: Attribute<'c>,
        ty: Type<'c>,
    ) -> Option<Value> {
        let op: Op = op.into();
        let materializers = op.name(self).dialect()?.materializers();
        let constant = materializers.iter().find_map(|materialize| materialize(self, value, ty))?;
        Some(constant.result(self, 0))
    }

    /// A value for each result of a fold. If one constant cannot be made, none is.
    fn materialize_results(
        &mut self,
        op: Op,
        results: &[FoldResult<'c>],
    ) -> Option<SmallVec<[Value; 2]>> {
        let mut values = SmallVec::<[Value; 2]>::new();
        for (index, result) in results.iter().enumerate() {
            let ty = op.result(self, index).ty(self);
            let value = match *result {
                FoldResult::Value(value) => Some(value),
                FoldResult::Constant(constant) => self.materialize(op, constant, ty),
            };
            let Some(value) = value else {
                let made = results
                    .iter()
                    .zip(values)
                    .filter(|(result, _)| matches!(result, FoldResult::Constant(_)));
                let made: Vec<Op> = made.filter_map(|(_, value)| value.defining_op(self)).collect();
                made.into_iter().for_each(|constant| self.erase(constant));
                return None;
            };
            let found = value.ty(self);
            assert!(
                found == ty,
                "the fold of `{}` gives a `{found}` for a result of type `{ty}`",
                op.name(self)
            );
            values.push(value);
        }
        Some(values)
    }

    /// The results of an op that has just been built, or what it folds to, in which case it is erased.
    pub fn folded(&mut self, op: impl Into<Op>) -> SmallVec<[Value; 2]> {
        let op = op.into();
        if let Some(Folded::Results(results)) = self.fold(op)
            && let Some(values) = self.builder_before(op).materialize_results(op, &results)
        {
            self.replace_op(op, &values);
            return values;
        }
        op.results(self).collect()
    }
}

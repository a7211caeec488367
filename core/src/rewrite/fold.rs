//! Running folds, and making ops for their constants.

use crate::ir::{Builder, Ir, Op, Value};
use crate::op::traits::ConstantLike;
use crate::op::{FoldResult, Folded};
use crate::{Attribute, Type, interface};
use smallvec::SmallVec;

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
    pub fn fold(&mut self, op: impl Into<Op>) -> Option<Folded<'c>> {
        let op: Op = op.into();
        let mut constants = SmallVec::<[Option<Attribute<'c>>; 4]>::new();
        for operand in op.operands(self) {
            constants.push(operand.constant(self));
        }
        self.fold_with(op, &constants)
    }

    /// Like [`fold`](Self::fold), with the operands taken to have these values.
    pub fn fold_with(
        &mut self,
        op: impl Into<Op>,
        constants: &[Option<Attribute<'c>>],
    ) -> Option<Folded<'c>> {
        let op: Op = op.into();
        assert_eq!(constants.len(), op.operands(self).len(), "each operand has a constant or none");
        let name = op.name(self);
        let hooks = name
            .def()
            .and_then(|def| def.fold)
            .into_iter()
            .chain(name.trait_folds().iter().copied());
        let folded = { hooks }.find_map(|fold| fold(self, op, constants));
        let folded = folded.or_else(|| {
            name.dialect()?.dyn_cast::<AnyFallbackFold<'c>>()?.fold_op(self, op, constants)
        })?;
        let Folded::Results(results) = &folded else { return Some(folded) };
        assert_eq!(
            results.len(),
            op.results(self).len(),
            "the fold of `{name}` must give one replacement for each result"
        );
        // Only unreachable code and graph regions have cycles, in which an op can fold to itself.
        let is_own = |result: &FoldResult<'c>| matches!(result, FoldResult::Value(value) if value.defining_op(self) == Some(op));
        (!results.iter().any(is_own)).then_some(folded)
    }

    /// Folds an op and replaces it by what that gives. Returns whether anything changed.
    pub fn fold_and_replace(&mut self, op: impl Into<Op>) -> bool {
        let op: Op = op.into();
        if op.has_trait::<ConstantLike>(self) {
            return false;
        }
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
        if !op.has_trait::<ConstantLike>(self)
            && let Some(Folded::Results(results)) = self.fold(op)
            && let Some(values) = self.builder_before(op).materialize_results(op, &results)
        {
            self.replace_op(op, &values);
            return values;
        }
        op.results(self).collect()
    }
}

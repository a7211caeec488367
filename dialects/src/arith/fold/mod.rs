//! The folds: simplifications that make no new ops but constants.
//!
//! A fold may refine: where the op gives poison or has undefined behaviour, it may give any value.

pub(super) mod cast;
mod compare;
mod elementwise;
pub(super) mod float;
pub(super) mod integer;

use super::*;
use dialekt::ir::OpCast;
use dialekt::rewrite::rule::{FromConstant, IntoConstant};
use elementwise::{Number, map, zip};

/// The value of `#[op(fold = ...)]`.
pub(crate) trait Folder<'c>:
    FnOnce(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>>
{
}

impl<'c, F> Folder<'c> for F where
    F: FnOnce(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>>
{
}

/// Folds an op of one operand and one result.
#[inline]
pub(crate) fn unary<'c>(
    fold: impl FnOnce(&mut Unary<'_, 'c>) -> Option<Folded<'c>>,
) -> impl Folder<'c> {
    |ir: &mut Ir<'c>, op: Op, known: &[_]| {
        let (input, ty) = (op.operand(ir, 0), op.result(ir, 0).ty(ir));
        fold(&mut Unary { ir, op, input, ty, known: known[0] })
    }
}

/// Folds an op of two operands.
#[inline]
pub(crate) fn binary<'c>(
    fold: impl FnOnce(&Binary<'_, 'c>) -> Option<Folded<'c>>,
) -> impl Folder<'c> {
    |ir: &mut Ir<'c>, op: Op, known: &[_]| {
        let (lhs, rhs) = (op.operand(ir, 0), op.operand(ir, 1));
        fold(&Binary { ir, op, lhs, rhs, known: [known[0], known[1]] })
    }
}

/// An op of one operand, as its fold sees it.
pub(crate) struct Unary<'a, 'c> {
    ir: &'a mut Ir<'c>,
    op: Op,
    input: Value,
    /// The result type.
    pub(crate) ty: Type<'c>,
    known: Option<Attribute<'c>>,
}

impl<'c> Unary<'_, 'c> {
    /// The result, if the operand is a constant or poison.
    #[inline]
    pub(crate) fn evaluate<A: Number, R: Number>(
        &self,
        function: impl Fn(&A) -> Option<R>,
    ) -> Option<Folded<'c>> {
        map(self.ty, self.known?, &function).map(Into::into)
    }
}

/// An op of two operands, as its fold sees it.
pub(crate) struct Binary<'a, 'c> {
    ir: &'a Ir<'c>,
    op: Op,
    lhs: Value,
    rhs: Value,
    known: [Option<Attribute<'c>>; 2],
}

impl<'c> Binary<'_, 'c> {
    fn result_type(&self, index: usize) -> Type<'c> {
        self.op.result(self.ir, index).ty(self.ir)
    }

    /// Whether the right operand is a constant or a splat that passes the test.
    #[inline]
    fn rhs_is<N: Number>(&self, test: impl FnOnce(&N) -> bool) -> bool {
        self.known[1].and_then(N::from_constant).is_some_and(|number| test(&number))
    }

    /// The left operand, if the right one is the constant that changes nothing.
    #[inline]
    pub(crate) fn identity<N: Number>(
        &self,
        is_neutral: impl FnOnce(&N) -> bool,
    ) -> Option<Folded<'c>> {
        self.rhs_is(is_neutral).then(|| self.lhs.into())
    }

    /// The right operand, if it is the constant that decides the result.
    #[inline]
    pub(crate) fn absorbed<N: Number>(
        &self,
        absorbs: impl FnOnce(&N) -> bool,
    ) -> Option<Folded<'c>> {
        self.rhs_is(absorbs).then(|| self.rhs.into())
    }

    /// The operand, if both are the same.
    #[inline]
    fn repeated(&self) -> Option<Folded<'c>> {
        (self.lhs == self.rhs).then(|| self.lhs.into())
    }

    /// The operands both ways round.
    #[inline]
    fn either_order(&self) -> [(Value, Value); 2] {
        [(self.lhs, self.rhs), (self.rhs, self.lhs)]
    }

    /// The result, if both operands are constants or one is poison.
    #[inline]
    pub(crate) fn evaluate<N: Number>(
        &self,
        function: impl Fn(&N, &N) -> Option<N>,
    ) -> Option<Folded<'c>> {
        self.evaluate_result(0, function).map(Into::into)
    }

    /// The result, if both operands are constants other than poison.
    #[inline]
    pub(crate) fn evaluate_numbers<N: Number>(
        &self,
        function: impl Fn(&N, &N) -> Option<N>,
    ) -> Option<Folded<'c>> {
        zip(self.result_type(0), self.known[0]?, self.known[1]?, &function).map(Into::into)
    }

    #[inline]
    fn evaluate_result<N: Number>(
        &self,
        index: usize,
        function: impl Fn(&N, &N) -> Option<N>,
    ) -> Option<Attribute<'c>> {
        match self.known {
            [Some(known), _] | [_, Some(known)] if is_poison(known) => Some(known),
            [Some(lhs), Some(rhs)] => zip(self.result_type(index), lhs, rhs, &function),
            _ => None,
        }
    }
}

/// Whether a constant is wholly poison.
#[inline]
fn is_poison(constant: Attribute<'_>) -> bool {
    constant.isa::<crate::ub::PoisonAttr>()
}

/// The integer constant or splat of this type. A type of dynamic shape has none.
fn int_of(ty: Type<'_>, value: i64) -> Option<Attribute<'_>> {
    value.into_constant(ty)
}

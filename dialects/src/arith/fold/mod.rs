//! The folds: simplifications that make no new ops but constants.
//!
//! A fold may refine: where the op gives poison or has undefined behaviour, it may give any value.

/// Implements `Fold` for binary ops by functions of a [`Binary`].
macro_rules! binary_folds {
    ($($name:ident => $fold:expr,)*) => {$(
        impl<'c> Fold<'c> for $name<'c> {
            fn fold(self, ir: &mut Ir<'c>, known: Self::Constants<'_>) -> Option<Folded<'c>> {
                Binary::of(ir, *self, [known.lhs, known.rhs]).fold_by($fold)
            }
        }
    )*};
}

mod cast;
mod compare;
mod elementwise;
mod float;
mod integer;

use super::*;
use dialekt::ir::OpCast;
use elementwise::{Number, map, zip};

/// An op of two operands, as its fold sees it.
struct Binary<'a, 'c> {
    ir: &'a Ir<'c>,
    op: Op,
    lhs: Value,
    rhs: Value,
    known: [Option<Attribute<'c>>; 2],
}

impl<'a, 'c> Binary<'a, 'c> {
    #[inline]
    fn of(ir: &'a Ir<'c>, op: Op, known: [Option<Attribute<'c>>; 2]) -> Self {
        Self { ir, op, lhs: op.operand(ir, 0), rhs: op.operand(ir, 1), known }
    }

    #[inline]
    fn fold_by(&self, fold: impl FnOnce(&Self) -> Option<Folded<'c>>) -> Option<Folded<'c>> {
        fold(self)
    }

    fn result_type(&self, index: usize) -> Type<'c> {
        self.op.result(self.ir, index).ty(self.ir)
    }

    /// Whether the right operand is a constant or a splat that passes the test.
    #[inline]
    fn rhs_is<N: Number>(&self, test: impl FnOnce(&N) -> bool) -> bool {
        self.known[1].and_then(N::uniform).is_some_and(|number| test(&number))
    }

    /// The left operand, if the right one is the constant that changes nothing.
    #[inline]
    fn identity<N: Number>(&self, is_neutral: impl FnOnce(&N) -> bool) -> Option<Folded<'c>> {
        self.rhs_is(is_neutral).then(|| self.lhs.into())
    }

    /// The right operand, if it is the constant that decides the result.
    #[inline]
    fn absorbed<N: Number>(&self, absorbs: impl FnOnce(&N) -> bool) -> Option<Folded<'c>> {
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
    fn evaluate<N: Number>(&self, function: fn(&N, &N) -> Option<N>) -> Option<Folded<'c>> {
        self.evaluate_result(0, function).map(Into::into)
    }

    #[inline]
    fn evaluate_result<N: Number>(
        &self,
        index: usize,
        function: fn(&N, &N) -> Option<N>,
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
pub(super) fn int_of(ty: Type<'_>, value: i64) -> Option<Attribute<'_>> {
    constant::splat(ty, IntegerAttr::get(ty.element_type_or_self(), value).into())
}

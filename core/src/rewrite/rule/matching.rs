//! The left side of a rule. Generated code calls these in nested loops, one for each operand that
//! may stand elsewhere, so that a failed check goes on with the next order.

use super::fields::{Arities, AttrKey, Matchable, OperandArity, ResultKey};
use super::{FromConstant, IntoConstant};
use crate::context::TypeConstraint;
use crate::ir::{Ir, Op, Value};
use crate::op::traits::{Commutative, ConstantLike};
use crate::op::{Arity, OpDef, OpTrait, TraitDef, ValueField};
use crate::{Attribute, Type};
use smallvec::SmallVec;
use std::marker::PhantomData;
use std::ops::Range;

/// The values of a variadic field, and other short lists.
pub type List<T> = SmallVec<[T; 4]>;

/// What is known of a kind of op at compile time.
#[derive(Clone, Copy)]
pub struct Facts {
    pub(super) def: &'static OpDef,
    pub(super) attributes: &'static [&'static str],
    operand_fields: usize,
    has_plain_operands: bool,
    has_plain_results: bool,
    is_commutative: bool,
}

/// A kind of op, with the arities `A` of its operands from some field on, and its `Fields`.
pub struct Kind<A, F> {
    /// What needs no types.
    pub facts: Facts,
    fields: PhantomData<fn(A, F)>,
}

impl<A, F> Clone for Kind<A, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, F> Copy for Kind<A, F> {}

pub(super) const fn are_single(mut fields: &[ValueField]) -> bool {
    while let [ValueField { arity: Arity::One, .. }, later @ ..] = fields {
        fields = later;
    }
    fields.is_empty()
}

pub(super) const fn has_trait<T: OpTrait>(traits: &[TraitDef]) -> bool {
    let [first, later @ ..] = traits else { return false };
    first.flag == T::FLAG || has_trait::<T>(first.implies) || has_trait::<T>(later)
}

/// Generated code names an op only through this, so that a wrong one gives one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op",
    label = "not defined with `#[op]`"
)]
pub trait IsOp<'c> {
    /// See [`Matchable`].
    type Operands: Arities;
    /// See [`Matchable`].
    type Fields;
    /// Its kind.
    const KIND: Kind<Self::Operands, Self::Fields>;

    /// The untyped op.
    fn untyped(self) -> Op;
}

#[diagnostic::do_not_recommend]
impl<'c, T: Matchable<'c>> IsOp<'c> for T {
    type Operands = T::Operands;
    type Fields = T::Fields;
    const KIND: Kind<T::Operands, T::Fields> = Kind {
        facts: Facts {
            def: T::DEF,
            attributes: T::ATTRIBUTES,
            operand_fields: T::DEF.operands.len(),
            has_plain_operands: are_single(T::DEF.operands),
            has_plain_results: are_single(T::DEF.results),
            is_commutative: has_trait::<Commutative>(T::DEF.traits),
        },
        fields: PhantomData,
    };

    #[inline(always)]
    fn untyped(self) -> Op {
        *self
    }
}

impl<A: Arities, F> Kind<A, F> {
    /// Goes on to the next operand field.
    #[inline(always)]
    pub const fn next(self) -> Kind<A::Later, F> {
        Kind { facts: self.facts, fields: PhantomData }
    }

    /// The values of an operand field, which has the arity that is first here.
    #[inline(always)]
    pub fn operand(self, ir: &Ir<'_>, op: Op, field: usize) -> <A::First as OperandArity>::Values {
        A::First::read(ir, op, field, self.facts.has_plain_operands)
    }

    /// The value of the attribute that the function picks.
    #[inline(always)]
    pub fn attribute<'c, K: AttrKey<'c>>(self, ir: &Ir<'c>, op: Op, _: fn(F) -> K) -> K::Value {
        K::read(ir, op)
    }

    /// The slot of the attribute that the function picks.
    pub const fn slot<'c, K: AttrKey<'c>>(self, _: fn(F) -> K) -> usize {
        K::SLOT
    }

    /// The values of the result field that the function picks.
    #[inline]
    pub fn results<K: ResultKey>(self, ir: &Ir<'_>, op: Op, _: fn(F) -> K) -> List<Value> {
        op.result_field(ir, K::FIELD).collect()
    }
}

impl Facts {
    /// The op of this kind that defines a value.
    #[inline(always)]
    pub fn producer(self, ir: &Ir<'_>, value: Value) -> Option<Op> {
        let is_kind = |op: &Op| op.name(ir).def().is_some_and(|def| std::ptr::eq(def, self.def));
        value.defining_op(ir).filter(is_kind)
    }

    /// Whether an op of one result field has one result.
    #[inline(always)]
    pub fn has_one_result(self, ir: &Ir<'_>, op: Op) -> bool {
        self.has_plain_results || op.results(ir).len() == 1
    }

    /// The fields that the operand pattern at `position` is tried on.
    #[inline(always)]
    pub fn fields_for(self, position: usize) -> Range<usize> {
        candidates(self.has_plain_operands && self.is_commutative, position, self.operand_fields)
    }

    /// The items of a variadic field that the pattern at `position` is tried on.
    #[inline(always)]
    pub fn items_for(self, position: usize, len: usize) -> Range<usize> {
        candidates(self.operand_fields == 1 && self.is_commutative, position, len)
    }
}

#[inline(always)]
fn candidates(in_any_order: bool, position: usize, len: usize) -> Range<usize> {
    if in_any_order { 0..len } else { position..position + 1 }
}

/// What an op, a constant or a type can be matched against.
#[diagnostic::on_unimplemented(
    message = "this operand is not a single value",
    label = "this matches one value",
    note = "match a variadic operand with a name or `[a, b, ..]`, and an optional one with a name, `Some(a)` or `None`"
)]
pub trait IsSingle {
    /// The value.
    fn value(&self) -> Value;
}

#[diagnostic::do_not_recommend]
impl IsSingle for Value {
    #[inline(always)]
    fn value(&self) -> Value {
        *self
    }
}

/// What `Some(a)` and `None` can be matched against.
#[diagnostic::on_unimplemented(
    message = "this operand is not optional",
    label = "this matches an `Option<Operand>`"
)]
pub trait IsOptional {
    /// The value, if there is one.
    fn value(&self) -> Option<Value>;
}

#[diagnostic::do_not_recommend]
impl IsOptional for Option<Value> {
    #[inline(always)]
    fn value(&self) -> Option<Value> {
        *self
    }
}

/// What `[a, b]` can be matched against.
#[diagnostic::on_unimplemented(
    message = "this operand is not variadic",
    label = "this matches a `Vec<Operand>`"
)]
pub trait IsList {
    /// A value, or a list of them.
    type Item;

    /// The items.
    fn items(&self) -> &[Self::Item];
}

#[diagnostic::do_not_recommend]
impl<T> IsList for List<T> {
    type Item = T;

    #[inline(always)]
    fn items(&self) -> &[T] {
        self
    }
}

/// The items that no pattern has taken.
pub fn remaining<T: Clone>(items: &[T], taken: &[usize]) -> List<T> {
    let left = items.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    left.map(|(_, item)| item.clone()).collect()
}

/// The constant that a value is, if it is a `T`.
#[inline]
pub fn constant<'c, T: FromConstant<'c>>(ir: &Ir<'c>, value: Value) -> Option<T> {
    T::from_constant(value.constant(ir)?)
}

/// Whether a value is this constant.
#[inline]
pub fn is_constant<'c>(ir: &Ir<'c>, value: Value, wanted: impl IntoConstant<'c>) -> bool {
    value.constant(ir).is_some_and(|found: Attribute<'c>| {
        wanted.into_constant(found.own_type().unwrap_or_else(|| value.ty(ir))) == Some(found)
    })
}

/// Whether any operand may be a constant.
#[inline]
pub fn has_constant_operand(ir: &Ir<'_>, op: Op) -> bool {
    let is_constant = |op: Op| op.has_trait::<ConstantLike>(ir);
    op.operands(ir).any(|operand| operand.defining_op(ir).is_some_and(is_constant))
}

/// Whether a type meets a constraint.
#[inline(always)]
pub fn meets<C: TypeConstraint>(ty: Type<'_>) -> bool {
    C::matches(ty)
}

/// Whether nothing uses the values of a result field, or else any result.
#[inline]
pub fn is_unused(ir: &Ir<'_>, op: Op, field: Option<usize>) -> bool {
    !results_of(ir, op, field).any(|result| result.has_uses(ir))
}

#[inline]
pub(super) fn results_of<'a, 'c>(
    ir: &'a Ir<'c>,
    op: Op,
    field: Option<usize>,
) -> crate::ir::Values<'a, 'c> {
    field.map_or_else(|| op.results(ir), |field| op.result_field(ir, field))
}

/// Runs the guard and the replacement, apart from the matching, which is what mostly runs.
#[inline(never)]
pub fn attempt(rest: impl FnOnce() -> Option<()>) -> bool {
    rest().is_some()
}

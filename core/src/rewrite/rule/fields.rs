//! The fields of an op as types, through which the compiler checks a rule.

use super::matching::List;
use crate::__private::OpAttribute;
use crate::ir::{Ir, Op, Value};
use crate::op::OpKind;
use crate::op::glue::flag_attr;
use crate::{Attribute, Context};
use std::marker::PhantomData;

/// `#[op]` implements it.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op")]
pub trait Matchable<'c>: OpKind {
    /// The arities of its operand fields.
    type Operands: Arities;
    /// A struct with a key for each attribute, and for each result if there are several.
    type Fields;
    /// The Rust names of the attributes, by slot.
    const ATTRIBUTES: &'static [&'static str] = &[];
}

/// The `Fields` of an op that has none to name.
pub struct NoAttributes {}

/// A list of arities as nested pairs. Past its end, all are [`One`].
pub trait Arities {
    /// The first.
    type First: OperandArity;
    /// The others.
    type Later: Arities;
}

impl Arities for () {
    type First = One;
    type Later = ();
}

impl<First: OperandArity, Later: Arities> Arities for (First, Later) {
    type First = First;
    type Later = Later;
}

/// How many values an operand field holds.
pub trait OperandArity {
    /// What a pattern sees.
    type Values;

    /// Reads a field. `is_plain` says that all operand fields of the op are single.
    fn read(ir: &Ir<'_>, op: Op, field: usize, is_plain: bool) -> Self::Values;
}

macro_rules! arities {
    ($ir:ident $op:ident $field:ident; $($(#[$doc:meta])* $name:ident: $values:ty = |$is_plain:pat_param| $read:expr;)*) => {$(
        $(#[$doc])*
        pub enum $name {}

        impl OperandArity for $name {
            type Values = $values;

            #[inline(always)]
            fn read($ir: &Ir<'_>, $op: Op, $field: usize, $is_plain: bool) -> $values {
                $read
            }
        }
    )*};
}

arities! {
    ir op field;
    /// `Operand`
    One: Value = |is_plain| {
        if is_plain { op.operand(ir, field) } else { op.operand_field(ir, field).at(0) }
    };
    /// `Option<Operand>`
    Optional: Option<Value> = |_| op.operand_field(ir, field).get(0);
    /// `Vec<Operand>`
    Many: List<Value> = |_| op.operand_field(ir, field).collect();
    /// `Vec<Vec<Operand>>`
    Lists: List<List<Value>> = |_| op.operand_lists(ir, field).map(List::from_iter).collect();
}

/// Where an attribute is, and what it holds.
#[diagnostic::on_unimplemented(
    message = "this is a result, not an attribute",
    label = "only attributes go in braces",
    note = "a result is picked with `.name` after the op"
)]
pub trait AttrKey<'c> {
    /// What its accessor returns.
    type Value;
    /// Its slot.
    const SLOT: usize;

    /// Reads it.
    fn read(ir: &Ir<'c>, op: Op) -> Self::Value;

    /// The content of its slot.
    fn to_slot(ctx: &'c Context, value: Self::Value) -> Option<Attribute<'c>>;
}

/// An attribute that is required or has a default.
pub struct PlainAttr<'c, T, const SLOT: usize>(PhantomData<(&'c (), T)>);

#[diagnostic::do_not_recommend]
impl<'c, T: OpAttribute<'c>, const SLOT: usize> AttrKey<'c> for PlainAttr<'c, T, SLOT> {
    type Value = T;
    const SLOT: usize = SLOT;

    #[inline]
    fn read(ir: &Ir<'c>, op: Op) -> T {
        T::read(ir, op, SLOT)
    }

    #[inline]
    fn to_slot(ctx: &'c Context, value: T) -> Option<Attribute<'c>> {
        T::to_slot(ctx, Some(value))
    }
}

/// An attribute that is an `Option`.
pub struct OptionalAttr<'c, T, const SLOT: usize>(PhantomData<(&'c (), T)>);

#[diagnostic::do_not_recommend]
impl<'c, T: OpAttribute<'c>, const SLOT: usize> AttrKey<'c> for OptionalAttr<'c, T, SLOT> {
    type Value = Option<T>;
    const SLOT: usize = SLOT;

    #[inline]
    fn read(ir: &Ir<'c>, op: Op) -> Option<T> {
        T::read_optional(ir, op, SLOT)
    }

    #[inline]
    fn to_slot(ctx: &'c Context, value: Option<T>) -> Option<Attribute<'c>> {
        T::to_slot(ctx, value)
    }
}

/// An attribute that is present or absent.
pub struct Flag<'c, const SLOT: usize>(PhantomData<&'c ()>);

#[diagnostic::do_not_recommend]
impl<'c, const SLOT: usize> AttrKey<'c> for Flag<'c, SLOT> {
    type Value = bool;
    const SLOT: usize = SLOT;

    #[inline]
    fn read(ir: &Ir<'c>, op: Op) -> bool {
        op.properties(ir)[SLOT].is_some()
    }

    #[inline]
    fn to_slot(ctx: &'c Context, value: bool) -> Option<Attribute<'c>> {
        flag_attr(ctx, value)
    }
}

/// Which result field a name stands for.
#[diagnostic::on_unimplemented(
    message = "this is an attribute, not a result",
    label = "only a result can be picked",
    note = "attributes go in braces after the operands"
)]
pub trait ResultKey {
    /// The index of the field.
    const FIELD: usize;
}

/// One of several result fields.
pub struct ResultField<'c, const FIELD: usize>(PhantomData<&'c ()>);

#[diagnostic::do_not_recommend]
impl<const FIELD: usize> ResultKey for ResultField<'_, FIELD> {
    const FIELD: usize = FIELD;
}

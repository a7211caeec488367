//! The logic behind the code that `#[op]` emits.

pub use super::build::{BuildArgs, GivenOperands, build_op, build_region};
pub use super::constant::materialize_as;
pub use super::hooks::{DeclaresFold, FoldOption};
pub use super::shape::*;
pub use super::traits::OpSet;

use super::{
    Arity, Folded, MixedIndex, PropertyField, PropertySyntax, RegionField, SuccessorField,
    ValueField,
};
use crate::builtin::{DenseI64ArrayAttr, IntegerType, Shaped, ShapedType, StringAttr, UnitAttr};
use crate::context::{BorrowedProperty, Cast, Property, TypeConstraint};
use crate::interfaces::PartOfSlot;
use crate::ir::{Block, Builder, Ir, Op, Value};
use crate::storage::Field;
use crate::text::TokenKind;
use crate::{Attribute, Context, Type};

/// The description of a single operand or result. As a constant it is made once for each
/// constraint, however many ops use it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type or a type constraint",
    label = "not a set of the IR's types",
    note = "use a constraint such as `I32` or `F64`, a handle such as `IntegerType<'c>`, or define one with `type_constraint!`"
)]
pub trait ValueConstraint {
    /// The description.
    const VALUE: ValueField;
}

#[diagnostic::do_not_recommend]
impl<C: TypeConstraint> ValueConstraint for C {
    const VALUE: ValueField = ValueField {
        name: "",
        doc: "",
        arity: Arity::One,
        matches: C::matches,
        describe: C::describe,
        kind: C::KIND,
        segments: None,
        effects: &[],
    };
}

/// The description of a required attribute.
pub const fn property_field<'c, P: Property<'c>>() -> PropertyField {
    PropertyField {
        name: "",
        doc: "",
        optional: false,
        default: None,
        is_native: false,
        in_format: false,
        matches: P::matches,
        describe: P::describe,
        constraint: None,
        syntax: None,
    }
}

/// The syntax of an attribute. `Field` gives the type at each lifetime.
pub const fn property_syntax<P: Field>() -> Option<PropertySyntax>
where
    for<'c> P::At<'c>: Property<'c>,
{
    Some(PropertySyntax {
        parse: |parser| {
            Ok(<P::At<'_> as Property<'_>>::parse_in_op(parser)?.to_attr(parser.context()))
        },
        print: |attr, printer| match <P::At<'_> as Property<'_>>::from_attr(attr) {
            Some(value) => value.print_in_op(printer),
            None => _ = printer.attr(attr),
        },
        is_next: |parser| <P::At<'_> as Property<'_>>::is_next_in_op(parser),
    })
}

/// The syntax of a string that is a symbol's name: `@name`.
pub const SYMBOL_SYNTAX: Option<PropertySyntax> = Some(PropertySyntax {
    parse: |parser| Ok(StringAttr::from_bytes(parser.context(), &parser.symbol_name()?).into()),
    print: |attr, printer| match attr.dyn_cast::<StringAttr<'_>>() {
        Some(name) => _ = printer.symbol_name(name.bytes()),
        None => _ = printer.attr(attr),
    },
    is_next: |parser| parser.peek() == TokenKind::AtId,
});

/// A `bool` that is held as a unit attribute or none.
pub const FLAG: PropertyField =
    PropertyField { optional: true, ..property_field::<UnitAttr<'static>>() };

/// An attribute of sizes that the builder and the parser work out.
pub const SEGMENTS: PropertyField =
    PropertyField { in_format: true, ..property_field::<&'static [i32]>() };

/// `operandSegmentSizes` or `resultSegmentSizes` of an op that does not give them.
pub fn zero_segments<const FIELDS: usize>(ctx: &Context) -> Attribute<'_> {
    super::segments_attr(ctx, [0; FIELDS])
}

/// A single region.
pub const REGION: RegionField = RegionField {
    name: "",
    doc: "",
    arity: Arity::One,
    min_blocks: 0,
    max_blocks: u32::MAX,
    arguments: None,
};

/// A single successor.
pub const SUCCESSOR: SuccessorField =
    SuccessorField { name: "", doc: "", arity: Arity::One, operands: None };

/// Sets the successors from `first` on.
#[track_caller]
pub fn set_last_successors(ir: &mut Ir<'_>, op: Op, first: usize, blocks: &[Block]) {
    let all: Vec<Block> = op.successors(ir).take(first).chain(blocks.iter().copied()).collect();
    ir.set_successors(op, &all);
}

/// Calls a pattern on a typed op.
#[inline(always)]
pub fn apply_pattern<'a, 'c, T>(
    op: T,
    builder: &mut Builder<'a, 'c>,
    pattern: impl FnOnce(T, &mut Builder<'a, 'c>) -> Option<()>,
) -> Option<()> {
    pattern(op, builder)
}

/// Calls the function of `fold = function`, whose parameter types can so be inferred.
#[inline(always)]
pub fn apply_fold<'c>(
    ir: &mut Ir<'c>,
    op: Op,
    constants: &[Option<Attribute<'c>>],
    fold: impl FnOnce(&mut Ir<'c>, Op, &[Option<Attribute<'c>>]) -> Option<Folded<'c>>,
) -> Option<Folded<'c>> {
    fold(ir, op, constants)
}

/// The attribute of a flag.
#[inline]
pub fn flag_attr(ctx: &Context, set: bool) -> Option<Attribute<'_>> {
    set.then(|| UnitAttr::get(ctx).into())
}

/// The content of a slot, for a string or a slice.
#[inline]
pub fn borrowed_to_slot<'c, P: BorrowedProperty<'c> + ?Sized>(
    ctx: &'c Context,
    value: Option<&P>,
) -> Option<Attribute<'c>> {
    value.map(|value| value.borrowed_to_attr(ctx))
}

/// The content of a slot, for a slice of strings.
pub fn strings_to_slot<'c>(ctx: &'c Context, strings: Option<&[&str]>) -> Option<Attribute<'c>> {
    let items: Vec<_> = strings?.iter().map(|string| string.borrowed_to_attr(ctx)).collect();
    Some(items.borrowed_to_attr(ctx))
}

/// The value in a slot, if it is set.
#[inline]
#[track_caller]
pub fn optional_property<'c, P: Property<'c>>(ir: &Ir<'c>, op: Op, slot: usize) -> Option<P> {
    op.properties(ir)[slot]
        .map(|attr| P::from_attr(attr).unwrap_or_else(|| invalid_property(ir, op, slot)))
}

/// The value in a slot.
#[inline]
#[track_caller]
pub fn property<'c, P: Property<'c>>(ir: &Ir<'c>, op: Op, slot: usize) -> P {
    match op.properties(ir)[slot].or_else(|| op.name(ir).default_of(slot)).and_then(P::from_attr) {
        Some(value) => value,
        None => invalid_property(ir, op, slot),
    }
}

#[cold]
#[track_caller]
fn invalid_property(ir: &Ir<'_>, op: Op, slot: usize) -> ! {
    let name = op.name(ir);
    panic!(
        "attribute {} of this `{name}` is missing or of the wrong kind: verify the op",
        name.property_names()[slot]
    )
}

/// The operands of a list of lists, and the attribute of its lengths.
pub fn flatten_lists<'c>(
    ctx: &'c Context,
    lists: &[&[Value]],
) -> (Vec<Value>, Option<Attribute<'c>>) {
    (lists.concat(), Some(super::segments_attr(ctx, lists.iter().map(|list| list.len()))))
}

/// The operands of a list of indices, and the attribute of its numbers.
pub fn split_indices<'c>(
    ctx: &'c Context,
    indices: &[MixedIndex],
) -> (Vec<Value>, Option<Attribute<'c>>) {
    let (numbers, values) = MixedIndex::split(indices);
    (values, Some(DenseI64ArrayAttr::get(ctx, &numbers).into()))
}

/// The list of indices that is made of an operand field and a slot.
#[track_caller]
pub fn index_list(ir: &Ir<'_>, op: Op, operands: usize, numbers: usize) -> Vec<MixedIndex> {
    MixedIndex::join(property(ir, op, numbers), op.operand_field(ir, operands))
}

/// Sets the operand field and the slot that a list of indices is made of.
#[track_caller]
pub fn set_index_list(
    ir: &mut Ir<'_>,
    op: Op,
    operands: usize,
    numbers: usize,
    list: &[MixedIndex],
) {
    let (values, attr) = split_indices(ir.context(), list);
    ir.set_operand_field(op, operands, &values);
    ir.set_property(op, numbers, attr);
}

/// A constant operand, if it is a `T`.
#[inline]
pub fn constant_as<'c, T: Cast<Attribute<'c>>>(constant: Option<Attribute<'c>>) -> Option<T> {
    constant?.dyn_cast()
}

/// The `element_of` relation.
pub fn element_of(ty: Type<'_>) -> Option<Type<'_>> {
    let complex =
        || ty.dyn_cast::<crate::builtin::ComplexType<'_>>().map(|complex| complex.element_type());
    ty.dyn_cast::<ShapedType<'_>>().map(Shaped::element_type).or_else(complex)
}

/// The `inputs_of` relation.
pub fn inputs_of(ty: Type<'_>) -> Option<&[Type<'_>]> {
    ty.dyn_cast().map(crate::builtin::FunctionType::inputs)
}

/// The `results_of` relation.
pub fn results_of(ty: Type<'_>) -> Option<&[Type<'_>]> {
    ty.dyn_cast().map(crate::builtin::FunctionType::results)
}

/// The `bool_like` relation: `i1`, in the shape of `ty`.
pub fn bool_like(ty: Type<'_>) -> Option<Type<'_>> {
    let i1 = IntegerType::get(ty.context(), 1).into();
    ty.dyn_cast::<ShapedType<'_>>()
        .map_or(Some(i1), |shaped| shaped.clone_with_element_type(i1).ok().map(Type::from))
}

/// Calls a user's function or closure of an op, whose parameter types can so be inferred.
#[inline(always)]
pub fn apply_in<'c, T, R>(op: T, ir: &Ir<'c>, function: impl FnOnce(T, &Ir<'c>) -> R) -> R {
    function(op, ir)
}

/// Builds what a slot holds before anything is stored in it.
pub type InitialFn = for<'c> fn(&mut Builder<'_, 'c>, Type<'c>) -> Value;

/// Calls the function or closure of `#[field(initial = ...)]` or `undefined`.
pub fn apply_initial<'c, T: super::AsValue>(
    builder: &mut Builder<'_, 'c>,
    ty: Type<'c>,
    function: impl FnOnce(&mut Builder<'_, 'c>, Type<'c>) -> T,
) -> Value {
    function(builder, ty).as_value(builder)
}

/// The part that an op with `#[field(part = ...)]` selects by the attribute in this slot.
pub fn declared_part<'c>(ir: &Ir<'c>, op: Op, slot: usize) -> Option<PartOfSlot<'c>> {
    let key = op.properties(ir)[slot].or_else(|| op.name(ir).default_of(slot))?;
    let address = op.result(ir, 0);
    Some(PartOfSlot { key, address_type: address.ty(ir), address: Some(address) })
}

/// The impls of the handle of an op interface or a shape, whose op is in the field `$op`.
#[doc(hidden)]
#[macro_export]
macro_rules! __op_handle {
    ($name:ident, $op:ident) => {
        __d::op_handle!([] $name<'_>, [], $op);

        /// An unregistered op may have any interface.
        impl __d::OpSet for $name<'static> {
            fn contains(ir: &__d::Ir<'_>, op: __d::Op) -> __d::bool {
                !op.name(ir).is_registered() || op.dyn_cast::<$name<'_>>(ir).is_some()
            }

            fn describe(_: &__d::Context) -> __d::Vec<__d::String> {
                __d::From::from([<Self as __d::OpCast<'_>>::describe()])
            }
        }
    };
    ([$($generics:tt)*] $handle:ty, [$($bounds:tt)*], $op:tt) => {
        impl $($generics)* __d::Clone for $handle where $($bounds)* {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl $($generics)* __d::Copy for $handle where $($bounds)* {}

        impl $($generics)* __d::ops::Deref for $handle where $($bounds)* {
            type Target = __d::Op;

            #[inline]
            fn deref(&self) -> &__d::Op {
                &self.$op
            }
        }

        impl $($generics)* __d::From<$handle> for __d::Op where $($bounds)* {
            #[inline]
            fn from(handle: $handle) -> Self {
                handle.$op
            }
        }

        impl $($generics)* __d::Debug for $handle where $($bounds)* {
            #[inline]
            fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result {
                __d::Debug::fmt(&self.$op, f)
            }
        }
    };
}

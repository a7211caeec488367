//! The handles that a pattern computes with.

use super::Pdl;
use dialekt::prelude::*;
use std::marker::PhantomData;

/// A handle to an attribute.
#[type_def]
pub struct AttributeType<'c>;

/// A handle to an op.
#[type_def]
pub struct OperationType<'c>;

/// A handle to a type.
#[type_def]
pub struct TypeType<'c>;

/// A handle to a value.
#[type_def]
pub struct ValueType<'c>;

/// A handle to any number of attributes, ops, types or values.
#[type_def(format = "`<` custom<Element>($element_type) `>`", verify, context = element_type)]
pub struct RangeType<'c> {
    /// The handle to one of them.
    element_type: Type<'c>,
}

fn parse_element<'c>(parser: &mut Parser<'_, 'c>) -> Result<Type<'c>> {
    if !["attribute", "operation", "type", "value"].iter().any(|name| parser.at(name)) {
        return Err(parser.expected("`attribute`, `operation`, `type` or `value`"));
    }
    parser.type_in::<Pdl>()
}

fn print_element<'c>(printer: &mut Printer<'_, 'c>, element: Type<'c>) {
    printer.type_in::<Pdl>(element);
}

impl Verify for RangeType<'_> {
    fn verify(self) -> Result {
        let element = self.element_type();
        let is_single = AnyHandle::matches(element) && !element.isa::<RangeType>();
        ensure!(is_single, "a range holds attributes, ops, types or values, not `{element}`");
        Ok(())
    }
}

type_constraint! {
    /// Any type of this dialect.
    pub AnyHandle, "a `pdl` type", |ty| ty.descriptor().dialect_name() == "pdl"
}

/// A [`RangeType`] whose elements are `C`.
#[derive(Clone, Copy, Debug)]
pub struct RangeOf<C>(PhantomData<C>);

impl<C: TypeConstraint> TypeConstraint for RangeOf<C> {
    fn matches(ty: Type<'_>) -> bool {
        ty.dyn_cast().is_some_and(|range: RangeType| C::matches(range.element_type()))
    }

    fn describe() -> String {
        format!("a range whose elements are {}", C::describe())
    }
}

impl<C: FixedType> FixedType for RangeOf<C> {
    fn build(ctx: &Context) -> Type<'_> {
        RangeType::get(C::build(ctx)).into()
    }
}

/// `C`, or a range of `C`.
pub type OneOrRange<C> = AnyOf<(C, RangeOf<C>)>;

/// The element type of a range, or the type itself.
pub(super) fn element_or_self(ty: Type<'_>) -> Type<'_> {
    ty.dyn_cast().map_or(ty, RangeType::element_type)
}

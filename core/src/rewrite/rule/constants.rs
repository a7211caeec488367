//! Rust values as the constants of rules. A number stands for a scalar, or for a splat of it.

use crate::builtin::{BoolAttr, DenseElementsAttr, FloatAttr, FloatType, IntegerAttr, ShapedType};
use crate::context::{AttrHandle, Cast};
use crate::number::{ApInt, Float};
use crate::{Attribute, Type};

/// What `const name @ Type` can bind in a rule.
#[diagnostic::on_unimplemented(
    message = "a constant cannot be read as `{Self}`",
    label = "not a number or an attribute",
    note = "use `ApInt`, `i64`, `bool`, `Float`, `f64` or the handle of an attribute"
)]
pub trait FromConstant<'c>: Sized {
    /// The constant as this type, if it is one.
    fn from_constant(constant: Attribute<'c>) -> Option<Self>;
}

/// What can follow `const` in a rule's replacement, or as a literal in its pattern.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a constant",
    label = "not a number or an attribute",
    note = "use an integer, a `bool`, an `f64`, an `ApInt`, a `Float` or an attribute"
)]
pub trait IntoConstant<'c> {
    /// The constant of this type, if the type has one.
    fn into_constant(self, ty: Type<'c>) -> Option<Attribute<'c>>;
}

/// The scalar that a constant is, or that all its elements are.
#[inline]
fn uniform<'c, T: Cast<Attribute<'c>>>(constant: Attribute<'c>) -> Option<T> {
    let element = || constant.dyn_cast::<DenseElementsAttr<'c>>()?.splat_value()?.dyn_cast();
    constant.dyn_cast().or_else(element)
}

/// The constant of type `ty` that is `element`, or whose elements all are.
#[inline]
fn filled<'c>(ty: Type<'c>, element: Attribute<'c>) -> Option<Attribute<'c>> {
    match ty.dyn_cast::<ShapedType<'c>>() {
        Some(shaped) => DenseElementsAttr::splat(shaped, element).ok().map(Into::into),
        None => Some(element),
    }
}

#[diagnostic::do_not_recommend]
impl<'c, A: Cast<Attribute<'c>>> FromConstant<'c> for A {
    #[inline]
    fn from_constant(constant: Attribute<'c>) -> Option<Self> {
        constant.dyn_cast()
    }
}

macro_rules! readable {
    ($($ty:ty: $read:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c> FromConstant<'c> for $ty {
            #[inline]
            fn from_constant(constant: Attribute<'c>) -> Option<Self> {
                uniform(constant).and_then($read)
            }
        }
    )*};
}

readable! {
    ApInt: |integer: IntegerAttr<'c>| Some(integer.value());
    i64: IntegerAttr::as_i64;
    bool: |bit: BoolAttr<'c>| Some(bit.value());
    Float: |float: FloatAttr<'c>| Some(float.value());
    f64: |float: FloatAttr<'c>| exactly(float.value());
}

fn exactly(value: Float) -> Option<f64> {
    let nearest = value.to_f64();
    (Float::from_f64(value.format(), nearest) == Some(value)).then_some(nearest)
}

/// An attribute is taken as it is.
#[diagnostic::do_not_recommend]
impl<'c, A: AttrHandle<'c>> IntoConstant<'c> for A {
    #[inline]
    fn into_constant(self, _: Type<'c>) -> Option<Attribute<'c>> {
        Some(self.as_attr())
    }
}

macro_rules! writable {
    ($(|$value:ident: $($source:ty),+; $ty:ident| $constant:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<'c> IntoConstant<'c> for $source {
            #[inline]
            fn into_constant(self, $ty: Type<'c>) -> Option<Attribute<'c>> {
                let $value = self;
                $constant
            }
        }
    )+)*};
}

writable! {
    |bits: &ApInt; ty| {
        filled(ty, IntegerAttr::from_ap_int_checked(ty.element_type_or_self(), bits).ok()?.into())
    };
    |bits: ApInt; ty| (&bits).into_constant(ty);
    |bit: bool; ty| ApInt::from_bool(bit).into_constant(ty);
    |number: i32, i64, u32, u64, usize; ty| integer(number as i128, ty);
    |number: Float; ty| {
        let element = FloatAttr::get(ty.context(), number);
        (ty.element_type_or_self() == Type::from(element.ty())).then(|| filled(ty, element.into()))?
    };
    |number: f64; ty| {
        let element = ty.element_type_or_self().dyn_cast::<FloatType<'c>>()?;
        filled(ty, FloatAttr::from_f64(element, number)?.into())
    };
}

/// The number must fit the type's width, as a signed or as an unsigned one.
#[inline]
fn integer(number: i128, ty: Type<'_>) -> Option<Attribute<'_>> {
    let width = ty.element_type_or_self().int_or_index_width()?;
    let needed = match number {
        0.. => i128::BITS - number.leading_zeros(),
        _ => i128::BITS - number.leading_ones() + 1,
    };
    (needed <= width).then(|| ApInt::from_i128(width, number).into_constant(ty))?
}

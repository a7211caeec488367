//! What an op's field accepts. Constraints are Rust types, so that they compose as generics.

use super::{Attribute, Context, EntityDef, Type};
use crate::Result;
use crate::text::{Parameter, Parser, Printer};

/// A set of types. Every type handle, view and interface handle is one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type or a type constraint",
    note = "define a type with `#[type_def]`, or a constraint with `type_constraint!`"
)]
pub trait TypeConstraint {
    /// The one kind in the set, if so. Formats then leave out its dialect and mnemonic.
    const KIND: Option<&'static EntityDef> = None;

    /// Whether `ty` is in the set.
    fn matches(ty: Type<'_>) -> bool;

    /// Whether `ty` could be in the set, given that an unregistered type may have any interface.
    #[inline]
    fn might_match(ty: Type<'_>) -> bool {
        Self::matches(ty)
    }

    /// The set in words, for messages: "a signless integer".
    fn describe() -> String;
}

/// A constraint that only one type meets, so that nobody has to spell it.
#[diagnostic::on_unimplemented(
    message = "the type of this field is neither parsed nor inferred",
    label = "`{Self}` does not fix a single type",
    note = "add `type($name)` to the format, or tie it to another field with `#[field(same_as = other)]`"
)]
pub trait FixedType: TypeConstraint {
    /// The type.
    fn build(ctx: &Context) -> Type<'_>;
}

/// A set of attributes. Every attribute handle, view and interface handle is one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an attribute or an attribute constraint",
    note = "define an attribute with `#[attr_def]`, or a constraint with `attr_constraint!`"
)]
pub trait AttrConstraint {
    /// Whether `attr` is in the set.
    fn matches(attr: Attribute<'_>) -> bool;

    /// Whether `attr` could be in the set, given that an unregistered attribute may have any
    /// interface.
    #[inline]
    fn might_match(attr: Attribute<'_>) -> bool {
        Self::matches(attr)
    }

    /// The set in words, for messages.
    fn describe() -> String;
}

/// A value that an op can hold as an inherent attribute: a handle, or a plain Rust value that has
/// an attribute form.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of an op",
    label = "not an operand, result, region, successor or attribute",
    note = "use `Operand<T>`, `Output<T>`, `Region`, `Successor`, an attribute, an `#[attr_def]` enum, an integer, a float, `bool` or `&str`"
)]
pub trait Property<'c>: AttrConstraint + Parameter<'c> + Copy {
    /// The value of an attribute that [`matches`](AttrConstraint::matches).
    fn from_attr(attr: Attribute<'c>) -> Option<Self>;

    /// The attribute form.
    fn to_attr(self, ctx: &'c Context) -> Attribute<'c>;

    /// Reads the value in an op's format.
    fn parse_in_op(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        Self::parse(parser)
    }

    /// Writes the value in an op's format.
    fn print_in_op(self, printer: &mut Printer<'_, 'c>) {
        self.print(printer);
    }

    /// Whether the next token can start the value in an op's format.
    fn is_next_in_op(parser: &Parser<'_, 'c>) -> bool {
        Self::is_next(parser)
    }
}

/// What a [`Property`] that is a reference points to. With it, a builder takes a borrow that is
/// shorter than the context's.
pub trait BorrowedProperty<'c> {
    /// The attribute form.
    fn borrowed_to_attr(&self, ctx: &'c Context) -> Attribute<'c>;
}

/// A [`Property`] `T` for which `&[T]` is one too, held as an array attribute. Every handle and
/// enum is one, and [`array_item!`](crate::array_item) makes a value type of your own one.
pub trait ArrayItem<'c>: Property<'c> {
    #[doc(hidden)]
    type Family: super::glue::ItemFamily<At<'c> = Self>;
}

/// Lets an op have a field `&'c [T]`, for a [`Property`] `T` of your own: `array_item!(Unit<'c>)`.
#[macro_export]
macro_rules! array_item {
    ($name:ident) => {
        $crate::array_item!(@for <'c> $name, $name);
    };
    ($name:ident<$c:lifetime>) => {
        $crate::array_item!(@for <$c> $name<$c>, $name<'static>);
    };
    (@for <$c:lifetime> $item:ty, $family:ty) => {
        impl<$c> $crate::context::ArrayItem<$c> for $item {
            type Family = $family;
        }

        impl $crate::__private::ItemFamily for $family {
            type At<$c> = $item;

            #[inline]
            fn shorten<'a, 'u: 'a>(
                array: &'a $crate::__private::TypedArray<'u, Self::At<'u>>,
            ) -> &'a $crate::__private::TypedArray<'a, Self::At<'a>> {
                array
            }
        }
    };
}

impl TypeConstraint for Type<'_> {
    #[inline]
    fn matches(_: Type<'_>) -> bool {
        true
    }

    fn describe() -> String {
        "any type".into()
    }
}

impl AttrConstraint for Attribute<'_> {
    #[inline]
    fn matches(_: Attribute<'_>) -> bool {
        true
    }

    fn describe() -> String {
        "any attribute".into()
    }
}

impl<'c> Property<'c> for Attribute<'c> {
    #[inline]
    fn from_attr(attr: Self) -> Option<Self> {
        Some(attr)
    }

    #[inline]
    fn to_attr(self, _: &'c Context) -> Self {
        self
    }
}

//! Plain Rust values as the inherent attributes of ops.

use super::*;
use crate::context::{AttrConstraint, Property};
use crate::number::FloatFormat;
use crate::text::{Parser, Printer, TokenKind};
use crate::{Attribute, Context, Result, Type};

/// Reads an attribute whose type the op's definition fixes.
fn parse_of_type<'c, T: Property<'c>>(parser: &mut Parser<'_, 'c>, ty: Type<'c>) -> Result<T> {
    let (mark, attr) = (parser.mark(), parser.attr_of_type(ty)?);
    T::from_attr(attr).ok_or_else(|| {
        parser.error_at(mark, format_args!("expected {}, found `{attr}`", T::describe()))
    })
}

macro_rules! property {
    ($ty:ty, $what:expr, |$attr:ident| $from:expr, |$value:ident, $ctx:pat_param| $to:expr, { $($syntax:tt)* }) => {
        #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
        impl<'c> AttrConstraint for $ty {
            #[inline]
            fn matches($attr: Attribute<'_>) -> bool {
                $from.is_some()
            }

            fn describe() -> String {
                $what.into()
            }
        }

        impl<'c> Property<'c> for $ty {
            #[inline]
            fn from_attr($attr: Attribute<'c>) -> Option<Self> {
                $from
            }

            #[inline]
            fn to_attr(self, $ctx: &'c Context) -> Attribute<'c> {
                let $value = self;
                $to.into()
            }

            $($syntax)*
        }
    };
}

/// The syntax of a property that is written without its type, which is `$ty`.
macro_rules! without_type {
    (|$ctx:ident| $ty:expr) => {
        fn parse_in_op(parser: &mut Parser<'_, 'c>) -> Result<Self> {
            let $ctx = parser.context();
            parse_of_type(parser, $ty.into())
        }

        fn print_in_op(self, printer: &mut Printer<'_, 'c>) {
            printer.attr_without_type(self.to_attr(printer.context()));
        }
    };
}

#[inline]
fn integer_of(attr: Attribute<'_>, suits: impl FnOnce(Type<'_>) -> bool) -> Option<i64> {
    attr.dyn_cast::<IntegerAttr>().filter(|integer| suits(integer.ty()))?.as_i64()
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        property!(
            $ty,
            format!("an `i{}` integer", <$ty>::BITS),
            |attr| integer_of(attr, |ty| ty.is_signless_integer(<$ty>::BITS)).map(|bits| bits as $ty),
            |value, ctx| IntegerAttr::get(IntegerType::get(ctx, <$ty>::BITS), value as i64),
            { without_type!(|ctx| IntegerType::get(ctx, <$ty>::BITS)); }
        );
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

property!(
    usize,
    "an `index` that is not negative",
    |attr| integer_of(attr, |ty| ty.is_index()).and_then(|index| usize::try_from(index).ok()),
    |value, ctx| IntegerAttr::index(ctx, value.try_into().expect("an index has 63 bits")),
    {
        without_type!(|ctx| IndexType::get(ctx));
    }
);

#[inline]
fn float_bits(attr: Attribute<'_>, format: FloatFormat) -> Option<u128> {
    let value = attr.dyn_cast::<FloatAttr>()?.value();
    (value.format() == format).then(|| value.bits())
}

property!(
    f32,
    "an `f32` float",
    |attr| float_bits(attr, FloatFormat::F32).map(|bits| f32::from_bits(bits as u32)),
    |value, ctx| FloatAttr::get(ctx, value),
    {}
);

property!(
    f64,
    "an `f64` float",
    |attr| float_bits(attr, FloatFormat::F64).map(|bits| f64::from_bits(bits as u64)),
    |value, ctx| FloatAttr::get(ctx, value),
    {}
);

property!(
    bool,
    "`true` or `false`",
    |attr| attr.dyn_cast().map(BoolAttr::value),
    |value, ctx| BoolAttr::get(ctx, value),
    {}
);

property!(
    &'c str,
    "a UTF-8 string",
    |attr| attr.dyn_cast().and_then(StringAttr::as_str),
    |value, ctx| StringAttr::get(ctx, value),
    {
        without_type!(|ctx| NoneType::get(ctx));
    }
);

property!(
    Type<'c>,
    "a type",
    |attr| attr.dyn_cast().map(TypeAttr::value),
    |value, _| TypeAttr::get(value),
    {}
);

/// In an op's format, a colon after a string belongs to the op.
impl<'c> Property<'c> for StringAttr<'c> {
    #[inline]
    fn from_attr(attr: Attribute<'c>) -> Option<Self> {
        attr.dyn_cast()
    }

    #[inline]
    fn to_attr(self, _: &'c Context) -> Attribute<'c> {
        self.into()
    }

    without_type!(|ctx| NoneType::get(ctx));

    fn is_next_in_op(parser: &Parser<'_, 'c>) -> bool {
        parser.peek() == TokenKind::String
    }
}

macro_rules! slices {
    ($($item:ty: $array:ident, $element:literal;)*) => {$(
        property!(
            &'c [$item],
            concat!("an `array<", $element, ">`"),
            |attr| attr.dyn_cast().map($array::values),
            |values, ctx| $array::get(ctx, values),
            {
                fn parse_in_op(parser: &mut Parser<'_, 'c>) -> Result<Self> {
                    parser.parse().map($array::values)
                }

                fn print_in_op(self, printer: &mut Printer<'_, 'c>) {
                    printer.print($array::get(printer.context(), self));
                }

                fn is_next_in_op(parser: &Parser<'_, 'c>) -> bool {
                    $array::is_next_in_op(parser)
                }
            }
        );
    )*};
}

slices! {
    bool: DenseBoolArrayAttr, "i1";
    i8: DenseI8ArrayAttr, "i8";
    i16: DenseI16ArrayAttr, "i16";
    i32: DenseI32ArrayAttr, "i32";
    i64: DenseI64ArrayAttr, "i64";
    f32: DenseF32ArrayAttr, "f32";
    f64: DenseF64ArrayAttr, "f64";
}

//! Plain Rust values as the inherent attributes of ops.

use super::*;
use crate::context::glue::{Constrained, ItemFamily, TypedArray};
use crate::context::{ArrayItem, AttrClass, AttrConstraint, BorrowedProperty, Property};
use crate::number::{ApInt, FloatFormat};
use crate::storage::{Arena, Field, KeyHasher, Storage};
use crate::text::{Mark, Parser, Printer, TokenKind};
use crate::{Attribute, Context, Result, Type, array_item};
use std::marker::PhantomData;

/// Reads an attribute whose type the op's definition fixes.
fn parse_of_type<'c, T: Property<'c>>(parser: &mut Parser<'_, 'c>, ty: Type<'c>) -> Result<T> {
    let (mark, attr) = (parser.mark(), parser.attr_of_type(ty)?);
    parsed_as(parser, mark, attr)
}

fn parsed_as<'c, T: Property<'c>>(
    parser: &Parser<'_, 'c>,
    mark: Mark,
    attr: Attribute<'c>,
) -> Result<T> {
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

/// A signless attribute would make a large value look negative to `Min` and `Max`.
macro_rules! unsigned_parameters {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c> Constrained<'c, AttrClass> for $ty {
            fn subject(&self, ctx: &'c Context) -> Attribute<'c> {
                let ty = IntegerType::get_with(ctx, <$ty>::BITS, Signedness::Unsigned);
                IntegerAttr::from_ap_int(ty, &ApInt::from_u64(<$ty>::BITS, *self as u64)).into()
            }
        }
    )*};
}

unsigned_parameters!(u8, u16, u32, u64, usize);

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

        impl<'c> BorrowedProperty<'c> for [$item] {
            #[inline]
            fn borrowed_to_attr(&self, ctx: &'c Context) -> Attribute<'c> {
                $array::get(ctx, self).into()
            }
        }

        array_item!(@for <'c> &'c [$item], &'static [$item]);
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

impl<'c> BorrowedProperty<'c> for str {
    #[inline]
    fn borrowed_to_attr(&self, ctx: &'c Context) -> Attribute<'c> {
        StringAttr::get(ctx, self).into()
    }
}

array_item!(Attribute<'c>);
array_item!(Type<'c>);
array_item!(@for <'c> &'c str, &'static str);

/// The items of an array attribute as values of one Rust type, converted once and kept.
struct TypedItems<F>(PhantomData<F>);

impl<F: ItemFamily> Storage for TypedItems<F> {
    type At<'u> = TypedArray<'u, F::At<'u>>;
    type KeyTy<'k> = ArrayAttr<'k>;

    #[inline]
    fn hash_key(array: ArrayAttr<'_>, hasher: &mut KeyHasher) {
        <ArrayAttr<'_> as Field>::hash(array, hasher);
    }

    #[inline]
    fn matches<'a>(converted: &'a Self::At<'a>, array: ArrayAttr<'_>) -> bool {
        <Attribute<'_> as Field>::same(converted.0, array.into())
    }

    fn construct<'u>(array: Self::KeyTy<'_>, arena: &Arena<'u>) -> Self::At<'u> {
        let array = <ArrayAttr<'_> as Field>::store(array, arena);
        let items: Option<Vec<_>> = array.into_iter().map(<F::At<'u>>::from_attr).collect();
        (array.into(), items.map(|items| arena.copy_slice(&items)))
    }

    #[inline]
    fn shorten<'a, 'u: 'a>(converted: &'a Self::At<'u>) -> &'a Self::At<'a> {
        F::shorten(converted)
    }
}

impl<'c, T: ArrayItem<'c>> AttrConstraint for &'c [T] {
    #[inline]
    fn matches(attr: Attribute<'_>) -> bool {
        ArrayOf::<T>::matches(attr)
    }

    fn describe() -> String {
        ArrayOf::<T>::describe()
    }
}

impl<'c, T: ArrayItem<'c>> BorrowedProperty<'c> for [T] {
    fn borrowed_to_attr(&self, ctx: &'c Context) -> Attribute<'c> {
        let items: smallvec::SmallVec<[_; 8]> = self.iter().map(|item| item.to_attr(ctx)).collect();
        ArrayAttr::get(ctx, &items).into()
    }
}

/// An op's format writes the array attribute: `["a", "b"]`.
impl<'c, T: ArrayItem<'c>> Property<'c> for &'c [T] {
    #[inline]
    fn from_attr(attr: Attribute<'c>) -> Option<Self> {
        attr.context().uniquer().get::<TypedItems<T::Family>>(attr.dyn_cast()?).get().1
    }

    #[inline]
    fn to_attr(self, ctx: &'c Context) -> Attribute<'c> {
        self.borrowed_to_attr(ctx)
    }

    fn parse_in_op(parser: &mut Parser<'_, 'c>) -> Result<Self> {
        let (mark, attr) = (parser.mark(), parser.attr()?);
        parsed_as(parser, mark, attr)
    }

    fn print_in_op(self, printer: &mut Printer<'_, 'c>) {
        printer.attr(self.to_attr(printer.context()));
    }

    fn is_next_in_op(parser: &Parser<'_, 'c>) -> bool {
        ArrayAttr::is_next_in_op(parser)
    }
}

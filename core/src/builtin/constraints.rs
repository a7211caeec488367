//! Sets of types and attributes, as Rust types that compose: `Like<AnyOf<(I32, F32)>>`.

use super::*;
use crate::context::{AttrConstraint, FixedType, TypeConstraint};
use crate::number::FloatFormat;
use crate::{Attribute, Context, Type};
use std::marker::PhantomData;

/// Defines a [`TypeConstraint`] from a name, a description and a test.
///
/// ```
/// dialekt::type_constraint! {
///     /// An integer that fits a register.
///     pub Narrow, "an integer of at most 64 bits",
///     |ty| ty.int_or_index_width().is_some_and(|width| width <= 64)
/// }
/// ```
#[macro_export]
macro_rules! type_constraint {
    ($($definition:tt)*) => {
        $crate::__constraint!(TypeConstraint, Type, $($definition)*);
    };
}

/// Defines an [`AttrConstraint`] from a name, a description and a test.
///
/// ```
/// use dialekt::builtin::StringAttr;
///
/// dialekt::attr_constraint! {
///     /// A string that says something.
///     pub Word, "a string that is not empty",
///     |attr| attr.dyn_cast::<StringAttr>().is_some_and(|text| !text.bytes().is_empty())
/// }
/// ```
#[macro_export]
macro_rules! attr_constraint {
    ($($definition:tt)*) => {
        $crate::__constraint!(AttrConstraint, Attribute, $($definition)*);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __constraint {
    ($trait:ident, $subject:ident, $(#[$meta:meta])* $vis:vis $name:ident, $what:expr, $test:expr $(,)?) => {
        $(#[$meta])*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        $vis struct $name;

        impl $crate::context::$trait for $name {
            #[inline]
            fn matches(subject: $crate::$subject<'_>) -> ::core::primitive::bool {
                $crate::__private::passes(subject, $test)
            }

            fn describe() -> ::std::string::String {
                ::core::convert::Into::into($what)
            }
        }
    };
    ($($other:tt)*) => {
        ::core::compile_error!("expected a name, a description and a test: `Wide, \"a wide integer\", |ty| ...`");
    };
}

macro_rules! fixed_types {
    ($($name:ident $text:literal, |$ctx:ident| $build:expr, $test:expr;)*) => {$(
        type_constraint!(#[doc = concat!("The type `", $text, "`.")] pub $name, concat!("`", $text, "`"), $test);

        impl FixedType for $name {
            #[inline]
            fn build($ctx: &Context) -> Type<'_> {
                $build.into()
            }
        }
    )*};
}

fn is_format(ty: Type<'_>, format: FloatFormat) -> bool {
    ty.dyn_cast().is_some_and(|float: FloatType| float.format() == format)
}

fixed_types! {
    I1 "i1", |ctx| IntegerType::get(ctx, 1), |ty| ty.is_signless_integer(1);
    I8 "i8", |ctx| IntegerType::get(ctx, 8), |ty| ty.is_signless_integer(8);
    I16 "i16", |ctx| IntegerType::get(ctx, 16), |ty| ty.is_signless_integer(16);
    I32 "i32", |ctx| IntegerType::get(ctx, 32), |ty| ty.is_signless_integer(32);
    I64 "i64", |ctx| IntegerType::get(ctx, 64), |ty| ty.is_signless_integer(64);
    Index "index", |ctx| IndexType::get(ctx), Type::is_index;
    F16 "f16", |ctx| FloatType::get(ctx, FloatFormat::F16), |ty| is_format(ty, FloatFormat::F16);
    BF16 "bf16", |ctx| FloatType::get(ctx, FloatFormat::BF16), |ty| is_format(ty, FloatFormat::BF16);
    F32 "f32", |ctx| FloatType::get(ctx, FloatFormat::F32), |ty| is_format(ty, FloatFormat::F32);
    F64 "f64", |ctx| FloatType::get(ctx, FloatFormat::F64), |ty| is_format(ty, FloatFormat::F64);
}

type_constraint! {
    /// A signless integer type of any width.
    pub SignlessInteger, "a signless integer", |ty| ty.dyn_cast().is_some_and(IntegerType::is_signless)
}

type_constraint! {
    /// A signless integer type of any width, or `index`.
    pub SignlessIntegerOrIndex, "a signless integer or `index`", Type::is_signless_int_or_index
}

type_constraint! {
    /// A float type of any format.
    pub AnyFloat, "a float", Type::is_float
}

type_constraint! {
    /// A shaped type whose rank and sizes are all known.
    pub StaticShape, "a type of static shape",
    |ty| ty.dyn_cast::<ShapedType>().is_some_and(Shaped::has_static_shape)
}

/// A shaped type of static shape with `N` elements. A scalable dimension counts at its least size.
#[derive(Clone, Copy, Debug)]
pub struct NumElements<const N: u64>;

impl<const N: u64> TypeConstraint for NumElements<N> {
    fn matches(ty: Type<'_>) -> bool {
        ty.dyn_cast::<ShapedType>().and_then(Shaped::num_elements) == Some(N)
    }

    fn describe() -> String {
        format!("of {N} elements")
    }
}

/// Constraints with a parameter `C`, which `$test` and the description can use.
macro_rules! generic {
    ($($(#[$doc:meta])* $name:ident<C: $bound:ident>: $trait:ident, $what:literal, |$subject:ident: $ty:ident| $test:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<C>(PhantomData<C>);

        impl<C: $bound> $trait for $name<C> {
            #[inline]
            fn matches($subject: $ty<'_>) -> bool {
                $test
            }

            fn describe() -> String {
                format!($what, C::describe())
            }
        }
    )*};
}

generic! {
    /// A vector whose elements are `C`.
    VectorOf<C: TypeConstraint>: TypeConstraint, "a vector whose elements are {}",
    |ty: Type| ty.dyn_cast().is_some_and(|vector: VectorType| C::matches(vector.element_type()));

    /// A vector with a scalable dimension whose elements are `C`.
    ScalableVectorOf<C: TypeConstraint>: TypeConstraint, "a scalable vector whose elements are {}",
    |ty: Type| ty.dyn_cast().is_some_and(VectorType::is_scalable) && VectorOf::<C>::matches(ty);

    /// A ranked or unranked tensor whose elements are `C`.
    TensorOf<C: TypeConstraint>: TypeConstraint, "a tensor whose elements are {}",
    |ty: Type| ty.dyn_cast().is_some_and(|tensor: TensorType| C::matches(tensor.element_type()));

    /// A ranked memref whose elements are `C`.
    MemRefOf<C: TypeConstraint>: TypeConstraint, "a memref whose elements are {}",
    |ty: Type| ty.dyn_cast().is_some_and(|memref: MemRefType| C::matches(memref.element_type()));

    /// A complex number whose parts are `C`.
    ComplexOf<C: TypeConstraint>: TypeConstraint, "a complex number whose parts are {}",
    |ty: Type| ty.dyn_cast().is_some_and(|complex: ComplexType| C::matches(complex.element_type()));

    /// `C`, or a vector or tensor of `C`.
    Like<C: TypeConstraint>: TypeConstraint, "{}, or a vector or tensor of that",
    |ty: Type| C::matches(ty) || VectorOf::<C>::matches(ty) || TensorOf::<C>::matches(ty);

    /// Any type or attribute that is not `C`.
    Not<C: TypeConstraint>: TypeConstraint, "anything but {}", |ty: Type| !C::matches(ty);

    /// An attribute whose own type is `C`.
    Typed<C: TypeConstraint>: AttrConstraint, "an attribute whose type is {}",
    |attr: Attribute| attr.own_type().is_some_and(C::matches);

    /// A [`TypeAttr`] that holds a `C`.
    TypeAttrOf<C: TypeConstraint>: AttrConstraint, "a type that is {}",
    |attr: Attribute| attr.dyn_cast().is_some_and(|ty: TypeAttr| C::matches(ty.value()));

    /// An [`ArrayAttr`] whose elements are all `C`.
    ArrayOf<C: AttrConstraint>: AttrConstraint, "an array whose elements are {}",
    |attr: Attribute| attr.dyn_cast().is_some_and(|array: ArrayAttr| array.into_iter().all(C::matches));
}

impl<C: AttrConstraint> AttrConstraint for Not<C> {
    #[inline]
    fn matches(attr: Attribute<'_>) -> bool {
        !C::matches(attr)
    }

    fn describe() -> String {
        format!("anything but {}", C::describe())
    }
}

/// What meets any of a tuple of constraints.
#[derive(Clone, Copy, Debug)]
pub struct AnyOf<T>(PhantomData<T>);

/// What meets all of a tuple of constraints.
#[derive(Clone, Copy, Debug)]
pub struct AllOf<T>(PhantomData<T>);

macro_rules! combinations {
    () => {};
    ($first:ident $($rest:ident)*) => {
        combinations!(@one AnyOf, ||, " or ", TypeConstraint, Type, $first $($rest)*);
        combinations!(@one AllOf, &&, " and ", TypeConstraint, Type, $first $($rest)*);
        combinations!(@one AnyOf, ||, " or ", AttrConstraint, Attribute, $first $($rest)*);
        combinations!(@one AllOf, &&, " and ", AttrConstraint, Attribute, $first $($rest)*);
        combinations!($($rest)*);
    };
    (@one $name:ident, $join:tt, $word:literal, $trait:ident, $subject:ident, $first:ident $($rest:ident)*) => {
        impl<$first: $trait, $($rest: $trait),*> $trait for $name<($first, $($rest),*)> {
            #[inline]
            fn matches(subject: $subject<'_>) -> bool {
                $first::matches(subject) $($join $rest::matches(subject))*
            }

            fn describe() -> String {
                [$first::describe(), $($rest::describe()),*].join($word)
            }
        }
    };
}

combinations!(A B C D E F G H);

/// The value of an integer attribute, with any beyond `i64` just outside its range.
fn clamped(attr: Attribute<'_>) -> Option<i128> {
    let integer = attr.dyn_cast::<IntegerAttr>()?;
    let beyond = || if integer.is_negative() { i128::MIN } else { i128::MAX };
    Some(integer.as_i64().map_or_else(beyond, i128::from))
}

/// An integer attribute of at least `N`.
#[derive(Clone, Copy, Debug)]
pub struct Min<const N: i64>;

impl<const N: i64> AttrConstraint for Min<N> {
    fn matches(attr: Attribute<'_>) -> bool {
        clamped(attr).is_some_and(|value| value >= N.into())
    }

    fn describe() -> String {
        format!("an integer of at least {N}")
    }
}

/// An integer attribute of at most `N`.
#[derive(Clone, Copy, Debug)]
pub struct Max<const N: i64>;

impl<const N: i64> AttrConstraint for Max<N> {
    fn matches(attr: Attribute<'_>) -> bool {
        clamped(attr).is_some_and(|value| value <= N.into())
    }

    fn describe() -> String {
        format!("an integer of at most {N}")
    }
}

/// An integer attribute of at least 0.
pub type NonNegative = Min<0>;

/// An integer attribute of at least 1.
pub type Positive = Min<1>;

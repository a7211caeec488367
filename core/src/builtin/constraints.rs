//! Sets of types and attributes, as Rust types that compose: `Like<AnyOf<(I32, F32)>>`.

use super::*;
use crate::context::{AttrConstraint, Cast, FixedType, TypeConstraint};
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

/// Constraints on the parts of a type or attribute. `$test` asks `$meets` whether a part is a `C`.
macro_rules! generic {
    ($($(#[$doc:meta])* $name:ident<C: $bound:ident>: $trait:ident, $what:literal, |$subject:ident: $ty:ident, $meets:ident| $test:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<C>(PhantomData<C>);

        impl<C: $bound> $trait for $name<C> {
            #[inline]
            fn matches($subject: $ty<'_>) -> bool {
                let $meets = C::matches;
                $test
            }

            #[inline]
            fn might_match($subject: $ty<'_>) -> bool {
                let $meets = C::might_match;
                $test
            }

            fn describe() -> String {
                format!($what, C::describe())
            }
        }
    )*};
}

/// The element type of `ty`, if it is an `S`.
#[inline]
fn element_of<'c, S: Cast<Type<'c>>>(ty: Type<'c>, element: fn(S) -> Type<'c>) -> Option<Type<'c>> {
    ty.dyn_cast().map(element)
}

/// Whether all that is in a tuple and its nested tuples meets a test. Shared tuples are seen once.
fn all_leaves<'c>(tuple: TupleType<'c>, meets: impl Fn(Type<'c>) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![tuple], hashbrown::HashSet::<TupleType>::new());
    while let Some(tuple) = pending.pop() {
        for &ty in tuple.types() {
            match ty.dyn_cast() {
                Some(inner) => pending.extend(seen.insert(inner).then_some(inner)),
                None if meets(ty) => {}
                None => return false,
            }
        }
    }
    true
}

generic! {
    /// A vector whose elements are `C`.
    VectorOf<C: TypeConstraint>: TypeConstraint, "a vector whose elements are {}",
    |ty: Type, meets| element_of(ty, VectorType::element_type).is_some_and(meets);

    /// A vector with a scalable dimension whose elements are `C`.
    ScalableVectorOf<C: TypeConstraint>: TypeConstraint, "a scalable vector whose elements are {}",
    |ty: Type, meets| ty.dyn_cast().is_some_and(|it: VectorType| it.is_scalable() && meets(it.element_type()));

    /// A vector without a scalable dimension whose elements are `C`.
    FixedVectorOf<C: TypeConstraint>: TypeConstraint, "a vector of fixed size whose elements are {}",
    |ty: Type, meets| ty.dyn_cast().is_some_and(|it: VectorType| !it.is_scalable() && meets(it.element_type()));

    /// A ranked or unranked tensor whose elements are `C`.
    TensorOf<C: TypeConstraint>: TypeConstraint, "a tensor whose elements are {}",
    |ty: Type, meets| ty.dyn_cast().is_some_and(|tensor: TensorType| meets(tensor.element_type()));

    /// A ranked tensor whose elements are `C`.
    RankedTensorOf<C: TypeConstraint>: TypeConstraint, "a ranked tensor whose elements are {}",
    |ty: Type, meets| element_of(ty, RankedTensorType::element_type).is_some_and(meets);

    /// An unranked tensor whose elements are `C`.
    UnrankedTensorOf<C: TypeConstraint>: TypeConstraint, "an unranked tensor whose elements are {}",
    |ty: Type, meets| element_of(ty, UnrankedTensorType::element_type).is_some_and(meets);

    /// A ranked memref whose elements are `C`.
    MemRefOf<C: TypeConstraint>: TypeConstraint, "a memref whose elements are {}",
    |ty: Type, meets| element_of(ty, MemRefType::element_type).is_some_and(meets);

    /// An unranked memref whose elements are `C`.
    UnrankedMemRefOf<C: TypeConstraint>: TypeConstraint, "an unranked memref whose elements are {}",
    |ty: Type, meets| element_of(ty, UnrankedMemRefType::element_type).is_some_and(meets);

    /// Any shaped type whose elements are `C`.
    ShapedOf<C: TypeConstraint>: TypeConstraint, "a shaped type whose elements are {}",
    |ty: Type, meets| element_of(ty, ShapedType::element_type).is_some_and(meets);

    /// A complex number whose parts are `C`.
    ComplexOf<C: TypeConstraint>: TypeConstraint, "a complex number whose parts are {}",
    |ty: Type, meets| element_of(ty, ComplexType::element_type).is_some_and(meets);

    /// A tuple whose elements are all `C`.
    TupleOf<C: TypeConstraint>: TypeConstraint, "a tuple whose elements are {}",
    |ty: Type, meets| ty.dyn_cast().is_some_and(|tuple: TupleType| tuple.types().iter().copied().all(meets));

    /// A tuple whose elements are all `C` or, in turn, such tuples.
    NestedTupleOf<C: TypeConstraint>: TypeConstraint, "a tuple whose elements, at any depth, are {}",
    |ty: Type, meets| ty.dyn_cast().is_some_and(|tuple| all_leaves(tuple, meets));

    /// `C`, or a vector or tensor of `C`.
    Like<C: TypeConstraint>: TypeConstraint, "{}, or a vector or tensor of that",
    |ty: Type, meets| meets(ty)
        || element_of(ty, VectorType::element_type).is_some_and(meets)
        || ty.dyn_cast().is_some_and(|tensor: TensorType| meets(tensor.element_type()));

    /// An attribute whose own type is `C`.
    Typed<C: TypeConstraint>: AttrConstraint, "an attribute whose type is {}",
    |attr: Attribute, meets| attr.own_type().is_some_and(meets);

    /// A [`TypeAttr`] that holds a `C`.
    TypeAttrOf<C: TypeConstraint>: AttrConstraint, "a type that is {}",
    |attr: Attribute, meets| attr.dyn_cast().map(TypeAttr::value).is_some_and(meets);

    /// An [`ArrayAttr`] whose elements are all `C`.
    ArrayOf<C: AttrConstraint>: AttrConstraint, "an array whose elements are {}",
    |attr: Attribute, meets| attr.dyn_cast().is_some_and(|array: ArrayAttr| array.into_iter().all(meets));

    /// A [`DenseArrayAttr`] whose elements are all `C`: `DenseArrayOf<Positive>`.
    DenseArrayOf<C: AttrConstraint>: AttrConstraint, "a dense array whose elements are {}",
    |attr: Attribute, meets| attr.dyn_cast().is_some_and(|array: DenseArrayAttr| array.attrs().all(meets));
}

/// Any type or attribute that is not `C`.
#[derive(Clone, Copy, Debug)]
pub struct Not<C>(PhantomData<C>);

/// What is `C`, or could be if its dialect were loaded: an unregistered type or attribute may have
/// any interface. Code that reads the field must expect a cast to `C` to fail.
#[derive(Clone, Copy, Debug)]
pub struct MightBe<C>(PhantomData<C>);

macro_rules! for_both_classes {
    ($($trait:ident, $subject:ident, $opaque:ident, $noun:literal;)*) => {$(
        impl<C: $trait> $trait for Not<C> {
            #[inline]
            fn matches(subject: $subject<'_>) -> bool {
                !C::matches(subject)
            }

            fn describe() -> String {
                format!("anything but {}", C::describe())
            }
        }

        impl<C: $trait> $trait for MightBe<C> {
            #[inline]
            fn matches(subject: $subject<'_>) -> bool {
                C::might_match(subject)
            }

            fn describe() -> String {
                C::describe()
            }
        }

        impl $subject<'_> {
            #[doc = concat!("Whether no loaded dialect defines the ", $noun, ", which is kept as text.")]
            #[inline]
            pub fn is_unregistered(self) -> bool {
                self.isa::<$opaque>()
            }

            /// Whether it meets the constraint `C`, or could if its dialect were loaded. A verifier
            /// asks this where it would refuse what lacks an interface. A pass asks
            /// [`isa`](Self::isa), which never guesses.
            #[inline]
            pub fn might_be<C: $trait>(self) -> bool {
                C::might_match(self)
            }
        }
    )*};
}

for_both_classes! {
    TypeConstraint, Type, OpaqueType, "type";
    AttrConstraint, Attribute, OpaqueAttr, "attribute";
}

/// Constraints that compare a count with `N`, for each class that `$count` can count.
macro_rules! counts {
    ($($(#[$doc:meta])* $name:ident $compare:tt $what:literal, $($trait:ident $subject:ident $count:ident),+;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<const N: usize>;

        $(impl<const N: usize> $trait for $name<N> {
            #[inline]
            fn matches(subject: $subject<'_>) -> bool {
                $count(subject).is_some_and(|count| count $compare N)
            }

            fn describe() -> String {
                format!($what, N)
            }
        })+
    )*};
}

fn rank(ty: Type<'_>) -> Option<usize> {
    ty.dyn_cast::<ShapedType>()?.rank()
}

fn tuple_len(ty: Type<'_>) -> Option<usize> {
    ty.dyn_cast().map(|tuple: TupleType| tuple.types().len())
}

fn array_len(attr: Attribute<'_>) -> Option<usize> {
    let len = attr.dyn_cast().map(|array: ArrayAttr| array.values().len());
    len.or_else(|| attr.dyn_cast().map(DenseArrayAttr::len))
}

counts! {
    /// A shaped type with `N` dimensions.
    Rank == "of rank {}", TypeConstraint Type rank;
    /// A ranked type with at least `N` dimensions. `MinRank<0>` is any ranked type.
    MinRank >= "of rank {} or more", TypeConstraint Type rank;
    /// A ranked type with at most `N` dimensions.
    MaxRank <= "of rank {} or less", TypeConstraint Type rank;
    /// An array, a dense array or a tuple type with `N` elements.
    Len == "of length {}", TypeConstraint Type tuple_len, AttrConstraint Attribute array_len;
    /// An array, a dense array or a tuple type with at least `N` elements.
    MinLen >= "of length {} or more", TypeConstraint Type tuple_len, AttrConstraint Attribute array_len;
    /// An array, a dense array or a tuple type with at most `N` elements.
    MaxLen <= "of length {} or less", TypeConstraint Type tuple_len, AttrConstraint Attribute array_len;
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

            #[inline]
            fn might_match(subject: $subject<'_>) -> bool {
                $first::might_match(subject) $($join $rest::might_match(subject))*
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

//! The impls that `#[type_def]`, `#[attr_def]` and `#[derive(Model)]` emit unchanged for every item.

/// The impls that every enum and set of flags has, given `EnumValue`.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_value {
    ($name:ident) => {
        impl __d::Field for $name {
            type At<'u> = Self;
            type Key<'k> = Self;

            #[inline]
            fn key(stored: &Self) -> Self {
                *stored
            }

            #[inline]
            fn hash(key: Self, hasher: &mut __d::KeyHasher) {
                __d::Hasher::write_u64(hasher, __d::EnumValue::bits(key));
            }

            #[inline]
            fn same(left: Self, right: Self) -> __d::bool {
                left == right
            }

            #[inline]
            fn store(key: Self, _: &__d::Arena<'_>) -> Self {
                key
            }
        }

        impl<'c> __d::Parameter<'c> for $name {
            #[inline]
            fn parse(parser: &mut __d::Parser<'_, 'c>) -> __d::Result<Self> {
                __d::parse_enum(parser)
            }

            #[inline]
            fn print(&self, printer: &mut __d::Printer<'_, 'c>) {
                __d::print_enum(*self, printer);
            }

            #[inline]
            fn is_next(parser: &__d::Parser<'_, 'c>) -> __d::bool {
                <Self as __d::EnumValue>::DEF.is_next(parser)
            }
        }

        $crate::array_item!($name);

        impl __d::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut __d::fmt::Formatter<'_>) -> __d::fmt::Result {
                <Self as __d::EnumValue>::DEF.write(__d::EnumValue::bits(*self), false, f)
            }
        }

        impl __d::FromStr for $name {
            type Err = __d::Error;

            #[inline]
            fn from_str(text: &__d::str) -> __d::Result<Self> {
                <Self as __d::EnumValue>::DEF.read(text).map(__d::known_bits)
            }
        }
    };
}

/// Lets an op hold the type handle `$name` as an attribute.
#[doc(hidden)]
#[macro_export]
macro_rules! __type_property {
    ($name:ident) => {
        impl __d::AttrConstraint for $name<'_> {
            #[inline]
            fn matches(attr: __d::Attribute<'_>) -> __d::bool {
                <$name<'_> as __d::Property<'_>>::from_attr(attr).is_some()
            }

            #[inline]
            fn describe() -> __d::String {
                <Self as __d::TypeConstraint>::describe()
            }
        }

        impl<'c> __d::Property<'c> for $name<'c> {
            #[inline]
            fn from_attr(attr: __d::Attribute<'c>) -> __d::Option<Self> {
                <__d::Type<'c> as __d::Property<'c>>::from_attr(attr)?.dyn_cast()
            }

            #[inline]
            fn to_attr(self, ctx: &'c __d::Context) -> __d::Attribute<'c> {
                __d::Property::to_attr(__d::TypeHandle::as_type(self), ctx)
            }

            #[inline]
            fn parse_in_op(parser: &mut __d::Parser<'_, 'c>) -> __d::Result<Self> {
                let (mark, ty) = (parser.mark(), parser.ty()?);
                parser.narrow(mark, ty, <Self as __d::TypeConstraint>::describe)
            }

            #[inline]
            fn print_in_op(self, printer: &mut __d::Printer<'_, 'c>) {
                printer.ty(self);
            }

            #[inline]
            fn is_next_in_op(parser: &__d::Parser<'_, 'c>) -> __d::bool {
                parser.at_type()
            }
        }
    };
}

/// The set operations of a struct of flags.
#[doc(hidden)]
#[macro_export]
macro_rules! __flag_set {
    ($name:ident) => {
        #[allow(dead_code)]
        impl $name {
            /// Whether no flag is set.
            #[inline]
            pub const fn is_empty(self) -> __d::bool {
                self.0 == 0
            }

            /// Whether every flag of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> __d::bool {
                self.0 & other.0 == other.0
            }
        }

        $crate::__flag_set!($name, BitOr, bitor, |left, right| left | right);
        $crate::__flag_set!($name, BitAnd, bitand, |left, right| left & right);
        $crate::__flag_set!($name, Sub, sub, |left, right| left & !right);
    };
    ($name:ident, $operator:ident, $method:ident, |$left:ident, $right:ident| $bits:expr) => {
        impl __d::ops::$operator for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let ($left, $right) = (self.0, other.0);
                Self($bits)
            }
        }
    };
}

/// Lets a model convert to whichever untyped handle its entity converts to. The `for` keeps the
/// bounds that do not hold from being errors.
#[doc(hidden)]
#[macro_export]
macro_rules! __model_upcasts {
    ($name:ident, <$c:lifetime> $entity:ty) => {
        $crate::__model_upcasts!($name, <$c> $entity, __d::Type<$c>);
        $crate::__model_upcasts!($name, <$c> $entity, __d::Attribute<$c>);
        $crate::__model_upcasts!($name, <$c> $entity, __d::Op);
    };
    ($name:ident, <$c:lifetime> $entity:ty, $untyped:ty) => {
        impl<$c> __d::From<$name<$c>> for $untyped
        where
            for<'deferred> $entity: __d::Into<$untyped>,
        {
            #[inline]
            fn from(model: $name<$c>) -> Self {
                __d::Into::into(model.0)
            }
        }
    };
}

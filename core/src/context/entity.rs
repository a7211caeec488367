//! The untyped handles of types and attributes.

use super::descriptor::EntityInfo;
use super::{Context, Descriptor, Replacer};
use crate::Result;
use crate::storage::Erased;
use std::fmt;

/// A checked cast from an untyped handle: to a concrete kind, a view or an interface.
#[diagnostic::on_unimplemented(message = "`{Untyped}` cannot be cast to `{Self}`")]
pub trait Cast<Untyped>: Copy {
    /// The narrower handle, if `untyped` is one.
    fn cast_from(untyped: Untyped) -> Option<Self>;
}

/// The check of a type or attribute declared with `verify`. It runs once for each new instance,
/// whether that comes from `get`, `get_checked` or the parser.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Verify`",
    label = "`verify` asks for `impl Verify`",
    note = "implement `Verify` for it, or leave out the option"
)]
pub trait Verify: crate::__private::DeclaresVerify {
    /// Checks the parameters. The instance is not shared until this succeeds.
    fn verify(self) -> Result;
}

macro_rules! untyped_handle {
    ($(#[$doc:meta])* $name:ident, $is_type:literal, $handle:ident, $upcast:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// It is one pointer, and compares and hashes by address.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'c>(pub(crate) Erased<'c>);

        impl<'c> $name<'c> {
            /// The context that owns it.
            #[inline]
            pub fn context(self) -> &'c Context {
                Context::wrap(self.0.uniquer())
            }

            /// Its kind's dialect, identity, name and interfaces.
            #[inline]
            pub fn descriptor(self) -> Descriptor<'c> {
                Descriptor(self.0)
            }

            /// Whether it is a `T`: a concrete kind, a view or an interface.
            #[inline]
            pub fn isa<T: Cast<Self>>(self) -> bool {
                T::cast_from(self).is_some()
            }

            /// It as a `T`, if it is one.
            #[inline]
            pub fn dyn_cast<T: Cast<Self>>(self) -> Option<T> {
                T::cast_from(self)
            }

            /// It as a `T`.
            ///
            /// # Panics
            /// If it is not one.
            #[inline]
            #[track_caller]
            pub fn cast<T: Cast<Self>>(self) -> T {
                match T::cast_from(self) {
                    Some(narrowed) => narrowed,
                    None => failed_cast(&self, std::any::type_name::<T>()),
                }
            }

            /// The storage-layer handle.
            #[inline]
            pub fn erase(self) -> Erased<'c> {
                self.0
            }

            #[doc = concat!("The ", $noun, " behind a storage-layer handle, if it is one.")]
            #[inline]
            pub fn from_erased(instance: Erased<'c>) -> Option<Self> {
                (instance.kind_info::<EntityInfo>()?.def.is_type == $is_type).then_some(Self(instance))
            }

            /// Visits it and every type and attribute nested in it, outside in, each once.
            pub fn walk(self, visit: impl FnMut(Entity<'c>)) {
                Entity::from(self).walk(visit);
            }

            /// Rebuilds it with nested types and attributes replaced: see [`Replacer`].
            pub fn replace(
                self,
                replacement: impl FnMut(Entity<'c>) -> Option<Entity<'c>>,
            ) -> Result<Self> {
                Replacer::new(replacement).replace(self.into()).map(|new| Self(new.erase()))
            }
        }

        #[doc = concat!("What every handle of ", $noun, "s can do, typed or not.")]
        pub trait $handle<'c>: Copy + Into<$name<'c>> {
            /// The untyped handle.
            #[inline]
            fn $upcast(self) -> $name<'c> {
                self.into()
            }

            /// The context that owns it.
            #[inline]
            fn context(self) -> &'c Context {
                self.into().context()
            }
        }

        impl<'c> $handle<'c> for $name<'c> {}

        impl<'c> Cast<$name<'c>> for $name<'c> {
            #[inline]
            fn cast_from(untyped: Self) -> Option<Self> {
                Some(untyped)
            }
        }

        impl<'c> From<$name<'c>> for Entity<'c> {
            #[inline]
            fn from(handle: $name<'c>) -> Self {
                Self::$name(handle)
            }
        }

        crate::__handle_field!([] $name<'_> => <'u> $name<'u>, $name::erase, $name::from_erased);

        impl fmt::Display for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                crate::text::display(self.context(), self, f)
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

untyped_handle! {
    /// A type of any kind.
    Type, true, TypeHandle, as_type, "type"
}

untyped_handle! {
    /// An attribute of any kind: a piece of constant data.
    Attribute, false, AttrHandle, as_attr, "attribute"
}

#[cold]
#[track_caller]
fn failed_cast(found: &dyn fmt::Display, wanted: &str) -> ! {
    panic!("`{found}` is not a `{wanted}`")
}

impl<'c> Attribute<'c> {
    /// The attribute's own type, if its kind has one.
    #[inline]
    pub fn own_type(self) -> Option<Type<'c>> {
        self.descriptor().def().own_type.map(|own_type| own_type(self.0))
    }
}

/// A type or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity<'c> {
    /// A type.
    Type(Type<'c>),
    /// An attribute.
    Attribute(Attribute<'c>),
}

impl<'c> Entity<'c> {
    /// The type or attribute behind a storage-layer handle, if it is one.
    #[inline]
    pub fn from_erased(instance: Erased<'c>) -> Option<Self> {
        let is_type = instance.kind_info::<EntityInfo>()?.def.is_type;
        Some(if is_type { Type(instance).into() } else { Attribute(instance).into() })
    }

    /// The storage-layer handle.
    #[inline]
    pub fn erase(self) -> Erased<'c> {
        match self {
            Self::Type(Type(instance)) | Self::Attribute(Attribute(instance)) => instance,
        }
    }

    /// Its kind's dialect, identity, name and interfaces.
    #[inline]
    pub fn descriptor(self) -> Descriptor<'c> {
        Descriptor(self.erase())
    }

    /// It as the type `T`, if it is one.
    pub fn type_as<T: Cast<Type<'c>>>(self) -> Option<T> {
        Type::from_erased(self.erase())?.dyn_cast()
    }

    /// It as the attribute `T`, if it is one.
    pub fn attr_as<T: Cast<Attribute<'c>>>(self) -> Option<T> {
        Attribute::from_erased(self.erase())?.dyn_cast()
    }
}

impl fmt::Display for Entity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(ty) => ty.fmt(f),
            Self::Attribute(attr) => attr.fmt(f),
        }
    }
}

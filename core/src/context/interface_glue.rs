//! What the code that `#[interface]` and `#[derive(Model)]` emit is written with.
//!
//! Generated code cannot have `#[diagnostic]` attributes, which do not resolve where the prelude is
//! off. So each of its bounds that can fail is a trait here, with the words for that mistake.

use super::{Attribute, Class, InterfaceImpl, InterfaceOf, Model, Type};
use crate::ir::Op;
use std::fmt;
use std::marker::PhantomData;

/// The type whose vtables are the tables of model `M`.
pub struct Through<M>(pub PhantomData<fn() -> M>);

/// A model of class `K`.
pub trait ModelOf<K: Class>: Model {
    /// [`Model::wrap`]
    fn wrap_handle<'c>(handle: K::Handle<'c>) -> Self::At<'c>;
}

impl<K: Class, M: Model<Class: SameClass<K>>> ModelOf<K> for M {
    #[inline(always)]
    fn wrap_handle<'c>(handle: K::Handle<'c>) -> Self::At<'c> {
        M::wrap(<M::Class>::same(handle))
    }
}

/// Equality of classes as a trait, whose failure is reported in the words of the trait that needs it.
pub trait SameClass<K: Class>: Class {
    /// The handle itself.
    fn same<'c>(handle: K::Handle<'c>) -> Self::Handle<'c>;
}

impl<K: Class> SameClass<K> for K {
    #[inline(always)]
    fn same<'c>(handle: K::Handle<'c>) -> K::Handle<'c> {
        handle
    }
}

/// An interface's handle, for a `Subject` that model `M` implements the interface for.
pub trait ThroughModel<M, Subject> {
    /// The handle, made without a lookup.
    fn handle(subject: Subject) -> Self;
}

/// The handle of an interface that another extends, whose subjects are `Subject`s.
#[diagnostic::on_unimplemented(
    message = "an interface cannot extend one for another class of subjects",
    label = "this is an interface for something else",
    note = "both need the same one of `type`, `attr`, `op` and `dialect` in `#[interface(...)]`"
)]
pub trait Extended<M, Subject> {
    /// [`ThroughModel::handle`]
    fn handle(subject: Subject) -> Self;

    /// Model `M`'s implementation of the interface.
    fn implementation() -> InterfaceImpl;
}

#[diagnostic::do_not_recommend]
impl<H: ThroughModel<M, Subject> + InterfaceOf<M>, M, Subject> Extended<M, Subject> for H {
    #[inline]
    fn handle(subject: Subject) -> Self {
        <H as ThroughModel<M, Subject>>::handle(subject)
    }

    fn implementation() -> InterfaceImpl {
        <H as InterfaceOf<M>>::implementation()
    }
}

/// Spells a type so that it depends on `T`. If `T` is mistaken, the compiler then says no more
/// about the code that has the spelling.
pub trait Mentioning<T> {
    /// `Self`
    type Same;
}

impl<S, T> Mentioning<T> for S {
    type Same = S;
}

/// The handle `H` of an interface, or that of an interface that extends it.
#[diagnostic::on_unimplemented(message = "the interface of `{Self}` does not extend that of `{H}`")]
pub trait Includes<H> {
    /// The same subject as an `H`.
    fn upcast(handle: Self) -> H;
}

/// [`Includes`], as the bound of the impl that gives handles an interface's trait. It fails for
/// every type that lacks an impl of its own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement the interface of `{H}`",
    label = "this needs an `impl` of that interface's trait"
)]
pub trait StandsFor<H> {
    /// [`Includes::upcast`]
    fn handle(this: Self) -> H;
}

#[diagnostic::do_not_recommend]
impl<T: Includes<H>, H> StandsFor<H> for T {
    #[inline(always)]
    fn handle(this: Self) -> H {
        T::upcast(this)
    }
}

macro_rules! listings {
    ($($name:ident $label:tt $note:tt;)*) => {$(
        /// An entity that can list the interface whose handle is `H`.
        #[diagnostic::on_unimplemented(
            message = "`{Self}` does not implement the interface of `{H}`",
            label = $label,
            note = $note
        )]
        pub trait $name<H> {
            /// Makes its implementation.
            const IMPLEMENTATION: fn() -> InterfaceImpl;
        }

        #[diagnostic::do_not_recommend]
        impl<M, H: InterfaceOf<M>> $name<H> for M {
            const IMPLEMENTATION: fn() -> InterfaceImpl = H::implementation;
        }
    )*};
}

listings! {
    TypeImplements "an interface for types" "only types can list it, and each needs an `impl` of its trait";
    AttrImplements "an interface for attributes" "only attributes can list it, and each needs an `impl` of its trait";
    OpImplements "an interface for ops" "only ops can list it, and each needs an `impl` of its trait";
    DialectImplements "an interface for dialects" "only dialects can list it, and each needs an `impl` of its trait";
}

/// Holds for a type that stands for an interface's trait, if `T` implements that trait.
pub trait IsImplementedBy<T> {}

/// The handle of an interface with several parents, if it implements the trait of `Parent`.
#[diagnostic::on_unimplemented(
    message = "an interface with several parents must list all of its ancestors",
    label = "this extends an interface that is not listed"
)]
pub trait ListsAncestorsOf<Parent> {
    /// Naming it checks the bound.
    const CHECK: () = ();
}

#[diagnostic::do_not_recommend]
impl<H, Parent: IsImplementedBy<H>> ListsAncestorsOf<Parent> for H {}

/// Implements every interface, so that generated code can name a trait's items whether or not the
/// user's type implements it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EveryInterface {}

impl<H> Includes<H> for EveryInterface {
    fn upcast(never: Self) -> H {
        match never {}
    }
}

impl fmt::Display for EveryInterface {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

macro_rules! subjects {
    ($($subject:ty),*) => {$(
        impl From<EveryInterface> for $subject {
            fn from(never: EveryInterface) -> Self {
                match never {}
            }
        }
    )*};
}

subjects!(Type<'_>, Attribute<'_>, Op);

/// What a [`Model`](macro@crate::Model) can wrap.
#[diagnostic::on_unimplemented(
    message = "a model cannot wrap `{Self}`",
    label = "not a type, attribute, op or dialect",
    note = "wrap a struct defined with `#[type_def]`, `#[attr_def]`, `#[op]` or `dialect!`; for a view or an enum, wrap the type or attribute that holds it"
)]
pub trait Modelled {}

#[diagnostic::do_not_recommend]
impl<T: Model> Modelled for T {}

/// Compiles if a model can wrap `T`.
pub const fn is_modelled<T: Modelled>() {}

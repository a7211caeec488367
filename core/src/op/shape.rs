//! What the code of `#[op_shape]`, and of fields whose type is an alias, names.

use super::{DynamicIndexList, Operand, Output, Successor};
use crate::context::InterfaceList;
use crate::ir::Region;

/// The `N`th type that a shape mentions, so that its ops need not import it.
pub trait ShapeType<const N: usize> {
    /// The type.
    type Is;
}

/// A shape that extends another.
pub trait Extends {
    /// The other shape.
    type Base;
}

/// What an op of the shape is, for messages.
pub fn describe_shape(name: &str) -> String {
    format!("an op of the shape `{name}`")
}

/// A shape is a model only of the interfaces that it shares.
#[track_caller]
pub fn no_interfaces_of_shape(name: &str) -> &'static InterfaceList {
    panic!(
        "the shape `{name}` stands for many kinds of op: list the interface in its `shared(...)`"
    )
}

/// A field's type that is what `#[field(is = Outline)]` says.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not what `is` says",
    label = "not of the form `{Outline}`",
    note = "`is` takes the whole type of the field without the type inside, such as `Vec<Operand>`"
)]
pub trait Alias<Outline> {
    /// The constraint, or the value type of an attribute.
    type Inner;
}

/// The outline `Option<_>`.
pub enum AnyOption {}

macro_rules! aliases {
    ($(<$($param:ident $(: $bound:path)?),*> $ty:ty, $outline:ty => $inner:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($param $(: $bound)?),*> Alias<$outline> for $ty {
            type Inner = $inner;
        }
    )*};
}

aliases! {
    <C> Operand<C>, Operand => C;
    <C> Output<C>, Output => C;
    <C> DynamicIndexList<C>, DynamicIndexList => C;
    <> Region, Region => ();
    <> Successor, Successor => ();
    <T> Option<T>, AnyOption => T;
    <O, T: Alias<O>> Option<T>, Option<O> => T::Inner;
    <O, T: Alias<O>> Vec<T>, Vec<O> => T::Inner;
}

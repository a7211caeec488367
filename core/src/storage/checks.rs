//! How the derives report a bad field once, at the field. Not public API.
//!
//! A constant checks the fields, and the impl's associated types pass through a [`Gate`] on it. If
//! the check fails, the compiler treats those types as already reported.

/// Its parameter is a constant that holds a check.
pub struct Gate<const CHECKED: bool>;

/// Leads from a [`Gate`] back to any type.
pub trait Open {
    /// `T`
    type Pass<T>;
}

impl Open for Gate<true> {
    type Pass<T> = T;
}

/// Compiles if `T` can be part of a key.
pub const fn is_field<T: super::Field + ?Sized>() {}

/// `Send + Sync`
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored, since a uniquer can be shared between threads",
    label = "not `Send` and `Sync`",
    note = "use `Arc` for `Rc`, `OnceLock` for `OnceCell`, and an atomic or a `Mutex` for `Cell` or `RefCell`"
)]
pub trait Shareable: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> Shareable for T {}

/// Compiles if `T` can be stored.
pub const fn is_shareable<T: Shareable>() {}

/// `Copy`. Asking for `Field` too keeps the compiler from suggesting a borrow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Copy`, so it cannot be its own key",
    label = "looked up by value",
    note = "add `#[derive(Clone, Copy)]`, or `#[storage(by_ref)]` to look it up by reference"
)]
pub trait OwnKey {}

#[diagnostic::do_not_recommend]
impl<T: Copy + super::Field> OwnKey for T {}

/// Compiles if `T` can be looked up by value.
pub const fn is_own_key<T: OwnKey>() {}

/// Calls a user's function or closure, whose parameter types can so be inferred.
#[inline(always)]
pub fn call_hook<A, B, R>(first: A, second: B, hook: impl FnOnce(A, B) -> R) -> R {
    hook(first, second)
}

//! Uniqued storage: one instance for each key, at an address that never changes.
//!
//! This layer knows nothing of IR and is usable alone.
//!
//! ```
//! use dialekt::storage::{Storage, StorageUniquer};
//!
//! #[derive(Storage)]
//! struct Path<'u> {
//!     name: &'u str,
//!     steps: &'u [i64],
//! }
//!
//! let uniquer = StorageUniquer::new();
//! let steps = vec![1, 2];
//! let path = uniquer.get::<Path>(("up", &steps));
//! drop(steps);
//! assert!(path == uniquer.get::<Path>(("up", &[1, 2])));
//! assert_eq!(path.steps, [1, 2]);
//! ```
//!
//! All `unsafe` code of the crate is here, and no trait is `unsafe`. Soundness rests on three
//! invariants:
//!
//! 1. **Instances borrow only from their uniquer.** Constructors are generic over the uniquer's
//!    lifetime, so all they can store is what an [`Arena`] gives them, or `'static` data.
//! 2. **Instances are covariant in that lifetime.** Every typed read goes through
//!    [`Storage::shorten`], so nothing short-lived can be written into an instance later.
//! 3. **Destructors read nothing borrowed.** A kind that needs dropping gets no table until
//!    [`Storage::check_drop`] has shown that, so instances can be dropped in any order.
#![allow(unsafe_code)]

mod any_ref;
mod arena;
#[doc(hidden)]
pub mod checks;
mod drop_check;
mod field;
mod handle;
mod hasher;
mod kind;
#[cfg(all(test, dialekt_loom))]
mod model_check;
mod mutable;
mod shard;
mod sync;
mod uniquer;

pub(crate) use any_ref::AnyRef;
pub use arena::Arena;
pub(crate) use arena::Substitutions;
pub use dialekt_macros::{Field, Storage};
pub use drop_check::{DropCheck, StandIn};
pub use field::{Field, Owned};
pub use handle::{Erased, Interned};
pub use hasher::KeyHasher;
pub(crate) use hasher::hash_type;
pub use mutable::{Body, Mutable, SetBodyError};
pub use uniquer::StorageUniquer;
pub(crate) use uniquer::uniquer_wrapper;

use std::any::Any;

/// Data that all instances of one kind share within a uniquer.
#[doc(hidden)]
pub type KindInfo = Box<dyn Any + Send + Sync>;

/// A kind of uniqued value. Usually derived: see [`macro@Storage`].
///
/// It is implemented on the `'static` form of a struct, which only names the kind;
/// [`At`](Self::At) is the struct as it lives in a uniquer.
#[diagnostic::on_unimplemented(note = "add `#[derive(Storage)]` to `{Self}`")]
pub trait Storage: 'static {
    /// The stored struct, borrowing from a uniquer for `'u`.
    type At<'u>: Send + Sync + 'u;
    /// The borrowed key that identifies an instance.
    type KeyTy<'k>: Copy;

    /// Hashes a key. Keys that match one instance must hash alike.
    fn hash_key(key: Self::KeyTy<'_>, hasher: &mut KeyHasher);

    /// Whether `instance` is the one that `key` identifies.
    fn matches<'a>(instance: &'a Self::At<'a>, key: Self::KeyTy<'_>) -> bool;

    /// Builds the instance for a new key. No lock is held, so it may intern other things.
    fn construct<'u>(key: Self::KeyTy<'_>, arena: &Arena<'u>) -> Self::At<'u>;

    /// Returns its argument, which compiles only if the struct is covariant in its lifetime.
    /// Returning anything else causes a panic.
    fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a>;

    /// Shows that dropping an instance reads nothing that it borrows, by dropping a stand-in for
    /// the uniquer before one for the instance. A kind that needs dropping must have this body, or
    /// else its first use panics:
    ///
    /// ```
    /// # fn check_drop(uniquer: dialekt::storage::DropCheck<Name>) {
    /// let _instance = uniquer.instance();
    /// drop(uniquer);
    /// # }
    /// # #[derive(dialekt::storage::Storage)]
    /// # struct Name(String);
    /// ```
    fn check_drop(_uniquer: DropCheck<Self>) {}

    /// Makes the data that [`Erased::kind_info`] returns, when a uniquer first meets this kind.
    #[doc(hidden)]
    fn kind_info(_uniquer: &StorageUniquer) -> Option<KindInfo> {
        None
    }
}

/// Leads from a stored struct back to its kind, so that a handle to it can be a [`Field`].
pub trait Stored {
    /// The `'static` form of the struct.
    type Kind: Storage;
}

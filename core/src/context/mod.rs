//! The context, its dialects, and what types and attributes have in common.

mod constraint;
mod descriptor;
mod dialect;
mod dialect_builder;
mod entity;
mod enums;
pub(crate) mod glue;
mod glue_macros;
mod interface;
mod interface_glue;
mod loading;
mod nested;
mod parameters;
mod runtime_members;

pub use constraint::{
    ArrayItem, AttrConstraint, BorrowedProperty, FixedType, Property, TypeConstraint,
};
pub use descriptor::{Descriptor, EntityDef, EntityKind, ParameterDoc};
pub(crate) use descriptor::{EntityInfo, KindSource};
pub(crate) use dialect::is_namespace;
pub use dialect::{Dialect, DialectGroup, DialectLink, DialectRef, InDialect};
pub use dialect_builder::DialectBuilder;
pub use entity::{AttrHandle, Attribute, Cast, Entity, Type, TypeHandle, Verify};
pub use enums::{EnumDef, EnumValue};
pub use interface::{
    AttrClass, Class, DialectClass, InterfaceImpl, InterfaceList, InterfaceOf, Model, TypeClass,
};
pub(crate) use loading::is_any_load_running;
pub use nested::Replacer;
pub use runtime_members::RuntimeKind;
use runtime_members::RuntimeMembers;
pub(crate) use runtime_members::{RuntimeKindDef, RuntimeOpDef};

use crate::storage::{Storage, StorageUniquer, uniquer_wrapper};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

uniquer_wrapper! {
    /// Owns every type and attribute, and knows the loaded dialects. It is shared, never mutably
    /// borrowed, and can be used from many threads at once.
    #[derive(Debug, Default)]
    pub struct Context;
}

#[derive(Default)]
struct Settings {
    allow_unregistered: AtomicBool,
}

/// The singleton behind [`Context::state`].
struct State<T>(PhantomData<T>);

impl<T: Default + Send + Sync + 'static> Storage for State<T> {
    type At<'u> = T;
    type KeyTy<'k> = ();

    fn hash_key((): (), _: &mut crate::storage::KeyHasher) {}

    fn matches(_: &T, (): ()) -> bool {
        true
    }

    fn construct((): (), _: &crate::storage::Arena<'_>) -> T {
        T::default()
    }

    fn shorten<'a, 'u: 'a>(instance: &'a Self::At<'u>) -> &'a Self::At<'a> {
        instance
    }

    fn check_drop(uniquer: crate::storage::DropCheck<Self>) {
        let _instance = uniquer.instance();
        drop(uniquer);
    }
}

impl Context {
    /// A context. Dialects load themselves when their entities are first used.
    pub fn new() -> Self {
        Self::default()
    }

    /// The uniquer under the context, which can hold your own [`Storage`] too.
    #[inline]
    pub fn uniquer(&self) -> &StorageUniquer {
        &self.0
    }

    /// The context's one value of type `T`, made on first use and dropped with the context.
    #[inline]
    pub fn state<T: Default + Send + Sync + 'static>(&self) -> &T {
        self.0.get::<State<T>>(()).get()
    }

    /// Sets whether ops, types and attributes of unknown dialects are accepted. They are kept
    /// unchanged. The default is to refuse them.
    pub fn allow_unregistered_dialects(&self, allow: bool) {
        self.state::<Settings>().allow_unregistered.store(allow, Ordering::Relaxed);
    }

    /// Whether ops, types and attributes of unknown dialects are accepted.
    pub fn allows_unregistered_dialects(&self) -> bool {
        self.state::<Settings>().allow_unregistered.load(Ordering::Relaxed)
    }

    /// Sets whether the context expects several threads, and so may use them. The default is on.
    pub fn set_threading(&self, enabled: bool) {
        self.0.set_threading(enabled);
    }

    /// Whether threading is on. It is off inside a dialect's `on_load`, where other threads would
    /// wait for the hook to end.
    pub fn is_threaded(&self) -> bool {
        self.0.is_threaded() && !self.is_loading_here()
    }

    /// Gives an entity an interface, from a crate that owns neither. `M` is a newtype of the
    /// entity that derives [`Model`](macro@crate::Model) and implements the trait; `I` is the
    /// interface's handle. An entity that has the interface already keeps its implementation.
    pub fn attach_interface<I: InterfaceOf<M>, M: Model>(&self) {
        M::interfaces(self).attach(I::implementation());
    }
}

/// Contexts are equal only to themselves.
impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Context {}

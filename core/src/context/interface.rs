//! How an untyped handle finds its implementation of an interface.
//!
//! `#[interface]` gives each trait an object-safe twin, whose vtable is the *table* kept here.

use super::{Attribute, Context, DialectRef, Type};
use crate::Result;
use crate::storage::{AnyRef, Erased, hash_type};
use std::any::{Any, TypeId};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// What an interface is for: types, attributes, ops or dialects.
pub trait Class: 'static {
    /// The untyped handle.
    type Handle<'c>: Copy;
}

/// The [`Class`] of types.
pub enum TypeClass {}
/// The [`Class`] of attributes.
pub enum AttrClass {}
/// The [`Class`] of dialects.
pub enum DialectClass {}

impl Class for TypeClass {
    type Handle<'c> = Type<'c>;
}

impl Class for AttrClass {
    type Handle<'c> = Attribute<'c>;
}

impl Class for DialectClass {
    type Handle<'c> = DialectRef<'c>;
}

/// Something that can implement interfaces for an entity: the entity itself, or a newtype of it
/// that derives [`Model`](macro@crate::Model). It is implemented on the `'static` form.
pub trait Model: 'static {
    /// What kind of entity this is.
    type Class: Class;
    /// The type that implements the interfaces' traits.
    type At<'c>: Copy;

    #[doc(hidden)]
    fn wrap<'c>(handle: <Self::Class as Class>::Handle<'c>) -> Self::At<'c>;

    #[doc(hidden)]
    fn interfaces(ctx: &Context) -> &InterfaceList;
}

/// Implemented by an interface's handle for each model that implements its trait.
#[diagnostic::on_unimplemented(
    message = "`{M}` does not implement the interface of `{Self}`",
    note = "implement the interface's trait for `{M}`, for every lifetime"
)]
pub trait InterfaceOf<M> {
    #[doc(hidden)]
    fn implementation() -> InterfaceImpl;
}

/// One entity's implementation of one interface.
#[derive(Clone, Copy)]
pub struct InterfaceImpl {
    name: &'static str,
    table: AnyRef,
    /// The implementations of the interfaces that this one extends.
    parents: &'static [fn() -> InterfaceImpl],
    pub(crate) verify_entity: Option<fn(Erased<'_>) -> Result>,
    pub(crate) verify_op: Option<crate::op::VerifyFn>,
}

impl InterfaceImpl {
    /// The table's type is the interface's identity.
    #[doc(hidden)]
    pub fn new<T: Any + Send + Sync>(
        name: &'static str,
        table: &'static T,
        parents: &'static [fn() -> Self],
    ) -> Self {
        Self { name, table: AnyRef::new(table), parents, verify_entity: None, verify_op: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn verifying_entity(self, verify: fn(Erased<'_>) -> Result) -> Self {
        Self { verify_entity: Some(verify), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn verifying_op(self, verify: crate::op::VerifyFn) -> Self {
        Self { verify_op: Some(verify), ..self }
    }

    /// The name of the interface's trait.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// The interfaces of one kind of entity. It is short, so a lookup scans it.
#[derive(Default)]
pub struct InterfaceList {
    /// The [`bit`] of each interface, so that most that are missing need no scan.
    bits: AtomicU32,
    entries: Vec<InterfaceImpl>,
    /// Those attached later, while others may be reading.
    rest: OnceLock<Box<InterfaceList>>,
}

#[inline(always)]
fn bit(interface: TypeId) -> u32 {
    1 << (hash_type(interface) % 32)
}

impl InterfaceList {
    fn new(entries: Vec<InterfaceImpl>) -> Self {
        let bits = entries.iter().fold(0, |bits, entry| bits | bit(entry.table.id()));
        Self { bits: bits.into(), entries, rest: OnceLock::new() }
    }

    pub(crate) fn declared(interfaces: &[fn() -> InterfaceImpl]) -> Self {
        /// An interface comes after those that it extends, and so is verified after them.
        fn add(entries: &mut Vec<InterfaceImpl>, interfaces: &[fn() -> InterfaceImpl]) {
            for interface in interfaces.iter().map(|make| make()) {
                if entries.iter().all(|entry| entry.table.id() != interface.table.id()) {
                    add(entries, interface.parents);
                    entries.push(interface);
                }
            }
        }
        let mut entries = Vec::new();
        add(&mut entries, interfaces);
        Self::new(entries)
    }

    /// Every interface, the declared ones first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &InterfaceImpl> {
        std::iter::successors(Some(self), |list| list.rest.get().map(Box::as_ref))
            .flat_map(|list| &list.entries)
    }

    /// Like `iter().try_for_each`, whose adapters cost more than the usual short list.
    #[inline(always)]
    pub(crate) fn try_for_each(&self, check: impl Fn(&InterfaceImpl) -> Result) -> Result {
        let mut list = self;
        loop {
            list.entries.iter().try_for_each(&check)?;
            let Some(rest) = list.rest.get() else { return Ok(()) };
            list = rest;
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn find<T: Any + Copy>(&self) -> Option<T> {
        if self.bits.load(Ordering::Relaxed) & bit(TypeId::of::<T>()) == 0 {
            return None;
        }
        let mut list = self;
        loop {
            if let Some(&table) = list.entries.iter().find_map(|entry| entry.table.downcast()) {
                return Some(table);
            }
            list = list.rest.get()?;
        }
    }

    /// Adds an interface and those that it extends, unless the list has them.
    pub(crate) fn attach(&self, interface: InterfaceImpl) {
        interface.parents.iter().for_each(|parent| self.attach(parent()));
        let (mut list, id) = (self, interface.table.id());
        self.bits.fetch_or(bit(id), Ordering::Relaxed);
        while list.entries.iter().all(|entry| entry.table.id() != id) {
            list = list.rest.get_or_init(|| Box::new(Self::new(vec![interface])));
        }
    }
}

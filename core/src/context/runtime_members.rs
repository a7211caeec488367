//! What the context knows about the members that a dialect was given at run time. Their closures
//! are opaque here: the module `runtime` defines them, and alone calls them.

use super::{DialectRef, EntityDef, InterfaceImpl, InterfaceList};
use crate::op::{OpDef, TraitDef};
use hashbrown::HashMap;
use std::any::Any;
use std::fmt;

/// An op that is defined at run time.
pub(crate) trait RuntimeOpDef: Any + Send + Sync {
    /// The description, which it shares with other such ops.
    fn def(&self) -> &'static OpDef;

    fn declared_traits(&self) -> Vec<&'static TraitDef>;

    /// Whether it has a trait that it does not declare.
    fn claims(&self, asked: &TraitDef) -> bool;

    fn declared_interfaces(&self) -> &[fn() -> InterfaceImpl];
}

/// A type or attribute that is defined at run time.
pub(crate) struct RuntimeKindDef {
    pub(crate) mnemonic: Box<str>,
    /// The description, which it shares with other such kinds.
    pub(crate) def: &'static EntityDef,
    pub(crate) interfaces: InterfaceList,
    pub(crate) hooks: Box<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub(crate) struct RuntimeMembers {
    pub(crate) ops: HashMap<Box<str>, Box<dyn RuntimeOpDef>>,
    kinds: Vec<RuntimeKindDef>,
    /// Indices into `kinds`: of the attributes, and of the types.
    kind_indices: [HashMap<Box<str>, usize>; 2],
}

impl RuntimeMembers {
    pub(crate) fn kind_index(&self, is_type: bool, mnemonic: &str) -> Option<usize> {
        self.kind_indices[usize::from(is_type)].get(mnemonic).copied()
    }

    pub(crate) fn add_kind(&mut self, kind: RuntimeKindDef) {
        let indices = &mut self.kind_indices[usize::from(kind.def.is_type)];
        indices.insert(kind.mnemonic.clone(), self.kinds.len());
        self.kinds.push(kind);
    }
}

/// A kind of type or attribute that was defined at run time and has been registered.
/// [`DialectRef::runtime_type`] and [`DialectRef::runtime_attr`] find one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuntimeKind<'c> {
    pub(crate) dialect: DialectRef<'c>,
    pub(crate) index: usize,
}

impl<'c> RuntimeKind<'c> {
    #[inline]
    pub(crate) fn entry(self) -> &'c RuntimeKindDef {
        &self.dialect.runtime_members().kinds[self.index]
    }

    pub(crate) fn def(self) -> &'static EntityDef {
        self.entry().def
    }

    /// Its dialect.
    #[inline]
    pub fn dialect(self) -> DialectRef<'c> {
        self.dialect
    }

    /// Its name within its dialect.
    #[inline]
    pub fn mnemonic(self) -> &'c str {
        &self.entry().mnemonic
    }

    /// Whether it is a type, and not an attribute.
    #[inline]
    pub fn is_type(self) -> bool {
        self.def().is_type
    }

    /// Its interfaces.
    pub fn interfaces(self) -> &'c InterfaceList {
        &self.entry().interfaces
    }
}

/// `!dialect.mnemonic` or `#dialect.mnemonic`
impl fmt::Display for RuntimeKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sigil = if self.is_type() { '!' } else { '#' };
        write!(f, "{sigil}{}.{}", self.dialect.name(), self.mnemonic())
    }
}

impl fmt::Debug for RuntimeKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<'c> DialectRef<'c> {
    pub(crate) fn runtime_op(self, mnemonic: &str) -> Option<&'c dyn RuntimeOpDef> {
        self.runtime_members().ops.get(mnemonic).map(Box::as_ref)
    }

    /// The type with this mnemonic, if it was defined at run time.
    pub fn runtime_type(self, mnemonic: &str) -> Option<RuntimeKind<'c>> {
        self.runtime_kind(true, mnemonic)
    }

    /// The attribute with this mnemonic, if it was defined at run time.
    pub fn runtime_attr(self, mnemonic: &str) -> Option<RuntimeKind<'c>> {
        self.runtime_kind(false, mnemonic)
    }

    pub(crate) fn runtime_kind(self, is_type: bool, mnemonic: &str) -> Option<RuntimeKind<'c>> {
        let index = self.runtime_members().kind_index(is_type, mnemonic)?;
        Some(RuntimeKind { dialect: self, index })
    }

    /// The types and attributes that were defined at run time, in the order of definition.
    pub fn runtime_kinds(self) -> impl ExactSizeIterator<Item = RuntimeKind<'c>> {
        let count = self.runtime_members().kinds.len();
        (0..count).map(move |index| RuntimeKind { dialect: self, index })
    }

    /// The mnemonics of the ops that were defined at run time, sorted.
    pub fn runtime_ops(self) -> Vec<&'c str> {
        let mut mnemonics: Vec<&str> = self.runtime_members().ops.keys().map(Box::as_ref).collect();
        mnemonics.sort();
        mnemonics
    }
}

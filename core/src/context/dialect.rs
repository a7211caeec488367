//! Dialects: what `dialect!` implements, and how a context finds their members.

use super::loading::{DialectStorage, Part};
use super::{Context, DialectBuilder, EntityDef, InterfaceList, RuntimeMembers};
use crate::op::{Materializer, OpDef};
use crate::storage::{Erased, Interned};
use std::fmt;
use std::sync::Arc;

/// A dialect defined in Rust, or an extension of one. [`dialect!`](crate::dialect) implements it.
pub trait Dialect: 'static {
    /// The namespace, as in `poly.add`.
    const NAME: &'static str;

    /// The dialect that this one adds members to, if it is an extension.
    #[doc(hidden)]
    const BASE: Option<DialectLink> = None;

    /// The mnemonics of each of its groups, for the check that an extension's are new.
    #[doc(hidden)]
    const GROUP_MNEMONICS: &'static [crate::__private::Mnemonics] = &[];

    /// Registers the dialect's types, attributes, ops, interfaces and dependencies.
    fn initialize(dialect: &mut DialectBuilder);
}

/// A part of a big dialect, listed where its entities are. [`dialect!`](crate::dialect) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    label = "not defined with `dialect!`",
    note = "define it with `dialect! {{ group {Self} {{ ops: [...] }} }}`"
)]
#[doc(hidden)]
pub trait DialectGroup {
    /// The mnemonics and names of the group's members, for the check that they are unique.
    const MNEMONICS: crate::__private::Mnemonics;

    /// Registers the group's types, attributes and ops.
    fn add_members(dialect: &mut DialectBuilder);
}

/// Ties an entity to its dialect. [`dialect!`](crate::dialect) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not part of a dialect",
    label = "missing from `dialect!`",
    note = "list it under `types`, `attrs`, `ops` or `groups` in your `dialect!`"
)]
#[doc(hidden)]
pub trait InDialect {
    /// The dialect that lists the entity.
    const DIALECT: DialectLink;
}

/// A dialect as data. Unlike an associated type, it lets a private dialect have public entities.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct DialectLink {
    /// The namespace.
    pub name: &'static str,
    /// Loads the dialect.
    pub load: fn(&Context) -> DialectRef<'_>,
}

impl DialectLink {
    /// The link to `D`.
    pub const fn to<D: Dialect>() -> Self {
        Self { name: D::NAME, load: Context::load::<D> }
    }
}

/// A dialect that is loaded in a context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DialectRef<'c>(pub(super) Interned<'c, DialectStorage<'c>>);

crate::__handle_field!(
    [] DialectRef<'_> => <'u> DialectRef<'u>,
    DialectRef::erase,
    DialectRef::from_erased
);

/// Whether `name` can be the namespace of a dialect.
pub(crate) fn is_namespace(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'$'))
}

impl<'c> DialectRef<'c> {
    #[inline]
    fn erase(self) -> Erased<'c> {
        self.0.erase()
    }

    fn from_erased(erased: Erased<'c>) -> Option<Self> {
        erased.downcast::<DialectStorage>().map(Self)
    }

    #[inline]
    pub(super) fn runtime_members(self) -> &'c RuntimeMembers {
        &self.contents().runtime
    }

    #[inline]
    fn contents(self) -> &'c DialectBuilder {
        &self.first_part().contents
    }

    #[inline]
    pub(super) fn first_part(self) -> &'c Part {
        self.0.get().parts.get().expect("only loaded dialects are handed out")
    }

    /// The lists of members, with those of every extension that is loaded.
    #[inline]
    fn extended(self) -> &'c DialectBuilder {
        let last = self.first_part().last();
        last.await_load(self.context());
        &last.contents
    }

    /// The context that loaded the dialect.
    pub fn context(self) -> &'c Context {
        Context::wrap(self.0.erase().uniquer())
    }

    /// The namespace.
    pub fn name(self) -> &'c str {
        self.0.get().name
    }

    /// The dialect's doc comment.
    pub fn doc(self) -> &'c str {
        self.contents().doc
    }

    /// The dialect's types, but for those defined at run time.
    pub fn types(self) -> &'c [&'static EntityDef] {
        &self.extended().types
    }

    /// The dialect's attributes, but for those defined at run time.
    pub fn attrs(self) -> &'c [&'static EntityDef] {
        &self.extended().attrs
    }

    /// The dialect's ops, but for those defined at run time.
    pub fn ops(self) -> &'c [&'static OpDef] {
        &self.extended().ops
    }

    pub(crate) fn materializers(self) -> &'c [Arc<Materializer>] {
        &self.extended().materializers
    }

    /// The dialect's interfaces.
    #[inline]
    pub fn interfaces(self) -> &'c InterfaceList {
        &self.contents().interfaces
    }

    /// The dialect as the interface handle `I`, if it implements the interface.
    pub fn dyn_cast<I: super::Cast<Self>>(self) -> Option<I> {
        I::cast_from(self)
    }

    /// The version that bytecode records for the dialect, or 0 if it has none.
    pub fn version(self) -> u64 {
        self.contents().version
    }

    pub(crate) fn upgrade(self) -> Option<crate::bytecode::UpgradeFn> {
        self.contents().upgrade
    }

    /// Whether ops that the dialect does not define are accepted in its namespace.
    pub fn allows_unknown_ops(self) -> bool {
        self.contents().allows_unknown || self.passes_unknown_through()
    }

    /// Whether the dialect has [promised](DialectBuilder::mark_syntax_pure) that its text can be
    /// parsed out of order.
    pub fn has_pure_syntax(self) -> bool {
        self.extended().has_pure_syntax
    }

    /// Whether the dialect is partial and the context allows unregistered dialects.
    pub fn passes_unknown_through(self) -> bool {
        self.contents().partial && self.context().allows_unregistered_dialects()
    }
}

impl fmt::Debug for DialectRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

//! Dialects: what `dialect!` implements, and how a context finds their members.

use super::{Context, EntityDef, InterfaceImpl, InterfaceList};
use crate::ir::{Builder, Op};
use crate::op::{Materializer, OpDef};
use crate::runtime::Members;
use crate::storage::{Erased, Interned, Storage};
use crate::{Attribute, Result, Type, ensure};
use parking_lot::Mutex;
use std::any::TypeId;
use std::fmt;
use std::sync::OnceLock;

/// A dialect defined in Rust. [`dialect!`](crate::dialect) implements it.
pub trait Dialect: 'static {
    /// The namespace, as in `poly.add`.
    const NAME: &'static str;

    /// Registers the dialect's types, attributes, ops, interfaces and dependencies.
    fn initialize(dialect: &mut DialectBuilder);
}

/// A part of a big dialect, listed where its entities are. [`dialect!`](crate::dialect) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    label = "not defined with `dialect!`",
    note = "define it with `dialect! {{ group {Self} {{ ops: [...] }} }}`"
)]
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
pub trait InDialect {
    /// The dialect that lists the entity.
    const DIALECT: DialectLink;
}

/// A dialect as data. Unlike an associated type, it lets a private dialect have public entities.
#[derive(Clone, Copy)]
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

/// The contents of a dialect that is being loaded.
#[derive(Default)]
pub struct DialectBuilder {
    doc: &'static str,
    types: Vec<&'static EntityDef>,
    attrs: Vec<&'static EntityDef>,
    ops: Vec<&'static OpDef>,
    pub(crate) runtime: Members,
    materializers: Vec<Box<Materializer>>,
    interfaces: InterfaceList,
    on_load: Vec<fn(&Context)>,
    allows_unknown: bool,
    partial: bool,
    has_pure_syntax: bool,
}

impl DialectBuilder {
    /// Sets the dialect's documentation.
    pub fn set_doc(&mut self, doc: &'static str) {
        self.doc = doc;
    }

    /// Registers types.
    pub fn add_types(&mut self, types: &[&'static EntityDef]) {
        self.types.extend(types);
    }

    /// Registers attributes.
    pub fn add_attrs(&mut self, attrs: &[&'static EntityDef]) {
        self.attrs.extend(attrs);
    }

    /// Registers ops.
    pub fn add_ops(&mut self, ops: &[&'static OpDef]) {
        self.ops.extend(ops);
    }

    /// Registers a way to make the op for a folded constant. They are tried in order.
    pub fn add_materializer(
        &mut self,
        materializer: impl for<'c> Fn(&mut Builder<'_, 'c>, Attribute<'c>, Type<'c>) -> Option<Op>
        + Send
        + Sync
        + 'static,
    ) {
        self.materializers.push(Box::new(materializer));
    }

    pub(crate) fn static_members(&self) -> (&[&EntityDef], &[&EntityDef], &[&OpDef]) {
        (&self.types, &self.attrs, &self.ops)
    }

    /// Registers a dialect interface.
    pub fn add_interface(&mut self, interface: InterfaceImpl) {
        self.interfaces.attach(interface);
    }

    /// Makes `D` load with this dialect.
    pub fn depend_on<D: Dialect>(&mut self) {
        self.on_load(|ctx| _ = ctx.load::<D>());
    }

    /// Runs `hook` once, just after the dialect has been loaded.
    pub fn on_load(&mut self, hook: fn(&Context)) {
        self.on_load.push(hook);
    }

    /// Accepts, in generic form, ops of this namespace that the dialect does not define.
    pub fn allow_unknown_ops(&mut self) {
        self.allows_unknown = true;
    }

    /// Marks the dialect as a part of a larger one: what it does not define counts as
    /// unregistered, and so passes through where unregistered dialects are allowed.
    pub fn mark_partial(&mut self) {
        self.partial = true;
    }

    /// Promises that parsing the dialect's ops, types and attributes has no side effects and reads
    /// no state that changes, so that parts of a large file may be parsed on other threads, out of
    /// order and more than once.
    pub fn mark_syntax_pure(&mut self) {
        self.has_pure_syntax = true;
    }
}

#[derive(Storage)]
struct DialectStorage<'c> {
    name: &'c str,
    /// The Rust type that defines the dialect, if any, and its contents. Publishing them in one
    /// step keeps other threads from seeing half a dialect.
    #[storage(skip)]
    loaded: OnceLock<(Option<TypeId>, DialectBuilder)>,
}

#[derive(Default)]
struct LoadedNames(Mutex<Vec<String>>);

/// A dialect that is loaded in a context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DialectRef<'c>(Interned<'c, DialectStorage<'c>>);

crate::__handle_field!(
    [] DialectRef<'_> => <'u> DialectRef<'u>,
    DialectRef::erase,
    DialectRef::from_erased
);

impl Context {
    /// Loads a dialect and those it depends on, unless it is loaded. Typed code never needs this;
    /// the parser does, to recognise the dialect's names.
    ///
    /// # Panics
    /// If a different dialect of the same name is loaded.
    pub fn load<D: Dialect>(&self) -> DialectRef<'_> {
        self.load_static(D::NAME, TypeId::of::<D>(), D::initialize)
    }

    fn load_static(
        &self,
        name: &str,
        id: TypeId,
        initialize: fn(&mut DialectBuilder),
    ) -> DialectRef<'_> {
        let dialect = DialectRef(self.uniquer().get::<DialectStorage>(name));
        if dialect.0.loaded.get().is_none() {
            let mut contents = DialectBuilder::default();
            initialize(&mut contents);
            dialect.publish(Some(id), contents);
        }
        let is_ours = dialect.0.loaded.get().is_some_and(|(owner, _)| *owner == Some(id));
        assert!(is_ours, "two different dialects are named `{name}`");
        dialect
    }

    /// Loads a dialect that was put together at run time. A name that is taken is an error.
    pub fn register_dialect(&self, name: &str, contents: DialectBuilder) -> Result<DialectRef<'_>> {
        ensure!(is_namespace(name), "`{}` is not a valid dialect name", name.escape_debug());
        contents.check_runtime_names()?;
        self.load::<crate::builtin::Builtin>();
        let dialect = DialectRef(self.uniquer().get::<DialectStorage>(name));
        let is_new = self.dialect(name).is_none() && dialect.publish(None, contents);
        ensure!(is_new, "a dialect named `{name}` is already registered");
        Ok(dialect)
    }

    /// The loaded dialect with this name.
    pub fn dialect(&self, name: &str) -> Option<DialectRef<'_>> {
        let storage = self.uniquer().find::<DialectStorage>(name)?;
        storage.loaded.get().map(|_| DialectRef(storage))
    }

    /// The loaded dialects, by name.
    pub fn dialects(&self) -> Vec<DialectRef<'_>> {
        let mut names = self.state::<LoadedNames>().0.lock().clone();
        names.sort();
        names.iter().filter_map(|name| self.dialect(name)).collect()
    }
}

/// Whether `name` can be the namespace of a dialect.
pub(crate) fn is_namespace(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'$'))
}

impl<'c> DialectRef<'c> {
    /// Returns whether this call was the one that loaded the dialect.
    fn publish(self, id: Option<TypeId>, contents: DialectBuilder) -> bool {
        let won = self.0.loaded.set((id, contents)).is_ok();
        if won {
            self.context().state::<LoadedNames>().0.lock().push(self.name().to_owned());
            self.contents().on_load.iter().for_each(|hook| hook(self.context()));
        }
        won
    }

    #[inline]
    fn erase(self) -> Erased<'c> {
        self.0.erase()
    }

    fn from_erased(erased: Erased<'c>) -> Option<Self> {
        erased.downcast::<DialectStorage>().map(Self)
    }

    #[inline]
    pub(crate) fn runtime_members(self) -> &'c Members {
        &self.contents().runtime
    }

    #[inline]
    fn contents(self) -> &'c DialectBuilder {
        &self.0.get().loaded.get().expect("only loaded dialects are handed out").1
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
        &self.contents().types
    }

    /// The dialect's attributes, but for those defined at run time.
    pub fn attrs(self) -> &'c [&'static EntityDef] {
        &self.contents().attrs
    }

    /// The dialect's ops, but for those defined at run time.
    pub fn ops(self) -> &'c [&'static OpDef] {
        &self.contents().ops
    }

    pub(crate) fn materializers(self) -> &'c [Box<Materializer>] {
        &self.contents().materializers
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

    /// Whether ops that the dialect does not define are accepted in its namespace.
    pub fn allows_unknown_ops(self) -> bool {
        self.contents().allows_unknown || self.passes_unknown_through()
    }

    /// Whether the dialect has [promised](DialectBuilder::mark_syntax_pure) that its text can be
    /// parsed out of order.
    pub fn has_pure_syntax(self) -> bool {
        self.contents().has_pure_syntax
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

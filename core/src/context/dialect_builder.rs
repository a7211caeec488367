//! The contents of a dialect.

use super::{
    Context, Dialect, DialectRef, EntityDef, InterfaceImpl, InterfaceList, RuntimeMembers,
};
use crate::bytecode::UpgradeFn;
use crate::ir::{Builder, Op};
use crate::op::{Materializer, OpDef};
use crate::{Attribute, Type};
use hashbrown::HashSet;
use std::sync::Arc;

/// The contents of a dialect that is being loaded.
#[derive(Default)]
pub struct DialectBuilder {
    pub(super) doc: &'static str,
    pub(crate) types: Vec<&'static EntityDef>,
    pub(crate) attrs: Vec<&'static EntityDef>,
    pub(crate) ops: Vec<&'static OpDef>,
    pub(crate) runtime: RuntimeMembers,
    pub(super) materializers: Vec<Arc<Materializer>>,
    pub(super) interfaces: InterfaceList,
    pub(super) dependencies: Vec<fn(&Context) -> DialectRef<'_>>,
    pub(super) on_load: Vec<fn(&Context)>,
    pub(super) allows_unknown: bool,
    pub(super) partial: bool,
    pub(super) has_pure_syntax: bool,
    pub(super) version: u64,
    pub(super) upgrade: Option<UpgradeFn>,
}

impl DialectBuilder {
    /// Sets the dialect's documentation.
    pub fn set_doc(&mut self, doc: &'static str) {
        self.doc = doc;
    }

    /// Registers types.
    #[doc(hidden)]
    pub fn add_types(&mut self, types: &[&'static EntityDef]) {
        self.types.extend(types);
    }

    /// Registers attributes.
    #[doc(hidden)]
    pub fn add_attrs(&mut self, attrs: &[&'static EntityDef]) {
        self.attrs.extend(attrs);
    }

    /// Registers ops.
    #[doc(hidden)]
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
        self.materializers.push(Arc::new(materializer));
    }

    /// Registers a dialect interface.
    #[doc(hidden)]
    pub fn add_interface(&mut self, interface: InterfaceImpl) {
        self.interfaces.attach(interface);
    }

    /// Makes `D` load with this dialect.
    pub fn depend_on<D: Dialect>(&mut self) {
        self.dependencies.push(Context::load::<D>);
    }

    /// Runs `hook` once, when the dialect and its dependencies have been loaded.
    pub fn on_load(&mut self, hook: fn(&Context)) {
        self.on_load.push(hook);
    }

    /// Sets the version that bytecode records for the dialect. The default, 0, is not recorded.
    pub fn set_version(&mut self, version: u64) {
        self.version = version;
    }

    /// Runs `hook` on what is read from bytecode that an older version of the dialect has written.
    pub fn set_upgrade(&mut self, hook: UpgradeFn) {
        self.upgrade = Some(hook);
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

    /// Makes the contents of an extension those of the whole dialect, of which `earlier` were loaded.
    ///
    /// # Panics
    /// If a mnemonic is taken.
    pub(super) fn add_earlier(&mut self, earlier: &Self, dialect: &str) {
        fn join<T>(
            added: &mut Vec<&'static T>,
            earlier: &[&'static T],
            mnemonic: fn(&T) -> &str,
            clash: impl Fn(&str),
        ) {
            let taken: HashSet<&str> = earlier.iter().map(|def| mnemonic(def)).collect();
            added.iter().map(|def| mnemonic(def)).filter(|new| taken.contains(new)).for_each(clash);
            added.splice(..0, earlier.iter().copied());
        }
        let clash = |noun: &'static str| {
            move |mnemonic: &str| {
                panic!("two extensions of the dialect `{dialect}` define the {noun} `{mnemonic}`")
            }
        };
        join(&mut self.types, &earlier.types, |def| def.mnemonic, clash("type"));
        join(&mut self.attrs, &earlier.attrs, |def| def.mnemonic, clash("attribute"));
        join(&mut self.ops, &earlier.ops, |def| def.mnemonic, clash("op"));
        self.materializers.splice(..0, earlier.materializers.iter().cloned());
        self.has_pure_syntax &= earlier.has_pure_syntax;
    }
}

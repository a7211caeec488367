//! The ops, types and attributes that a dialect was given at run time.

use super::{KindDefinition, OpDefinition, RuntimeKind};
use crate::context::{DialectBuilder, DialectRef};
use crate::{Result, ensure};
use hashbrown::HashMap;

#[derive(Default)]
pub(crate) struct Members {
    ops: HashMap<Box<str>, OpDefinition>,
    /// Each with whether it is a type.
    pub(super) kinds: Vec<(KindDefinition, bool)>,
    /// Indices into `kinds`: of the attributes, and of the types.
    kind_indices: [HashMap<Box<str>, usize>; 2],
}

impl Members {
    pub(crate) fn op(&self, mnemonic: &str) -> Option<&OpDefinition> {
        self.ops.get(mnemonic)
    }

    fn kind_index(&self, is_type: bool, mnemonic: &str) -> Option<usize> {
        self.kind_indices[usize::from(is_type)].get(mnemonic).copied()
    }
}

fn check_mnemonic(noun: &str, mnemonic: &str, is_free: bool) -> Result {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
    ensure!(
        !mnemonic.is_empty() && mnemonic.bytes().all(is_allowed),
        "`{}` cannot name {noun}: use letters, digits, `_`, `$` and `.`",
        mnemonic.escape_debug()
    );
    ensure!(is_free, "the dialect already has {noun} named `{mnemonic}`");
    Ok(())
}

fn kind_noun(is_type: bool) -> &'static str {
    if is_type { "a type" } else { "an attribute" }
}

impl DialectBuilder {
    /// Adds an op that is defined at run time. A name that is taken or malformed is an error.
    pub fn define_op(&mut self, op: OpDefinition) -> Result {
        check_mnemonic("an op", op.mnemonic(), self.runtime.op(op.mnemonic()).is_none())?;
        self.runtime.ops.insert(op.mnemonic().into(), op);
        Ok(())
    }

    /// Adds a type that is defined at run time. A name that is taken or malformed is an error.
    pub fn define_type(&mut self, kind: KindDefinition) -> Result {
        self.define_kind(kind, true)
    }

    /// Adds an attribute that is defined at run time. A name that is taken or malformed is an error.
    pub fn define_attr(&mut self, kind: KindDefinition) -> Result {
        self.define_kind(kind, false)
    }

    fn define_kind(&mut self, kind: KindDefinition, is_type: bool) -> Result {
        let (members, mnemonic) = (&mut self.runtime, kind.mnemonic());
        let is_free = members.kind_index(is_type, mnemonic).is_none();
        check_mnemonic(kind_noun(is_type), mnemonic, is_free)?;
        members.kind_indices[usize::from(is_type)].insert(mnemonic.into(), members.kinds.len());
        members.kinds.push((kind, is_type));
        Ok(())
    }

    /// Checks that no member from a macro has the name of one defined at run time.
    pub(crate) fn check_runtime_names(&self) -> Result {
        let (types, attrs, ops) = self.static_members();
        for def in types.iter().chain(attrs) {
            let is_free = self.runtime.kind_index(def.is_type, def.mnemonic).is_none();
            check_mnemonic(kind_noun(def.is_type), def.mnemonic, is_free)?;
        }
        ops.iter().try_for_each(|def| {
            check_mnemonic("an op", def.mnemonic, self.runtime.op(def.mnemonic).is_none())
        })
    }
}

impl<'c> DialectRef<'c> {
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

//! The ops, types and attributes that a dialect was given at run time.

use super::{KindDefinition, OpDefinition};
use crate::builtin::Builtin;
use crate::context::{DialectBuilder, DialectRef, is_namespace};
use crate::{Context, Error, Result, ensure};

impl Context {
    /// Loads a dialect that was put together at run time. A name that is taken is an error.
    pub fn register_dialect(&self, name: &str, contents: DialectBuilder) -> Result<DialectRef<'_>> {
        ensure!(is_namespace(name), "`{}` is not a valid dialect name", name.escape_debug());
        contents.check_runtime_names()?;
        self.load::<Builtin>();
        self.load_unless_taken(name, contents).ok_or_else(|| {
            Error::new(format_args!("a dialect named `{name}` is already registered"))
        })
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
        check_mnemonic("an op", op.mnemonic(), !self.runtime.ops.contains_key(op.mnemonic()))?;
        self.runtime.ops.insert(op.mnemonic().into(), Box::new(op));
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
        members.add_kind(kind.registered(is_type)?);
        Ok(())
    }

    /// Checks that no member from a macro has the name of one defined at run time.
    fn check_runtime_names(&self) -> Result {
        for def in self.types.iter().chain(&self.attrs) {
            let is_free = self.runtime.kind_index(def.is_type, def.mnemonic).is_none();
            check_mnemonic(kind_noun(def.is_type), def.mnemonic, is_free)?;
        }
        self.ops.iter().try_for_each(|def| {
            check_mnemonic("an op", def.mnemonic, !self.runtime.ops.contains_key(def.mnemonic))
        })
    }
}

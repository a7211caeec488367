use crate::builtin::{NamedAttribute, StringAttr};
use crate::context::DialectRef;
use crate::ir::{Ir, Op, SymbolTables};
use crate::{Context, Result, interface};

/// An op that refers to symbols.
#[interface(op)]
pub trait SymbolUser<'c> {
    /// Checks the references, once every op has been checked on its own.
    fn verify_symbol_uses(self, ir: &Ir<'c>, symbols: &mut SymbolTables<'c>) -> Result;
}

/// Where on an op an attribute is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeSite {
    /// On the op itself.
    Op,
    /// On the argument of a function with this index.
    Argument(usize),
    /// On the result of a function with this index.
    Result(usize),
}

/// A dialect that checks the attributes named with its prefix, on the ops of any dialect.
#[interface(dialect)]
pub trait VerifyAttributes<'c> {
    /// Checks one attribute.
    fn verify_attribute(
        self,
        ir: &Ir<'c>,
        op: Op,
        site: AttributeSite,
        attr: NamedAttribute<'c>,
    ) -> Result;
}

impl Context {
    /// The loaded dialect whose prefix an attribute's name has.
    #[inline]
    pub(crate) fn dialect_of_attr_name(&self, name: StringAttr<'_>) -> Option<DialectRef<'_>> {
        let dot = name.bytes().iter().position(|&byte| byte == b'.')?;
        self.dialect(str::from_utf8(&name.bytes()[..dot]).ok()?)
    }
}

//! Symbols: ops with names.

use super::{Ir, Op};
use crate::builtin::StringAttr;
use crate::op::traits::{HasSymbolTable, Symbol};
use crate::{Attribute, Result, ensure};

pub(super) const NAME: &str = "sym_name";
const VISIBILITY: &str = "sym_visibility";

/// From where a symbol can be referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// From anywhere, also from outside the IR.
    Public,
    /// From within its symbol table.
    Private,
    /// From anywhere in the IR.
    Nested,
}

impl Visibility {
    const ALL: [Self; 3] = [Self::Public, Self::Private, Self::Nested];

    /// Its spelling.
    pub fn keyword(self) -> &'static str {
        ["public", "private", "nested"][self as usize]
    }

    /// The visibility with this spelling.
    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|visibility| visibility.keyword().as_bytes() == keyword)
    }

    pub(crate) fn verify_symbol(ir: &Ir<'_>, op: Op) -> Result {
        if op.symbol_name(ir).is_none() {
            ensure!(
                op.name(ir).property_slot(NAME.as_bytes()).is_some(),
                "requires the string attribute `{NAME}`"
            );
            return Ok(());
        }
        if let Some(attr) = op.attr::<Attribute<'_>>(ir, VISIBILITY) {
            let known =
                attr.dyn_cast::<StringAttr<'_>>().and_then(|text| Self::from_keyword(text.bytes()));
            ensure!(
                known.is_some(),
                r#"`{VISIBILITY}` must be "public", "private" or "nested", but is {attr}"#
            );
        }
        let in_table =
            op.parent(ir).is_none_or(|parent| parent.name(ir).might_have_trait::<HasSymbolTable>());
        ensure!(in_table, "is a symbol, so it must be directly inside a symbol table");
        Ok(())
    }
}

impl Op {
    /// Its name as a symbol, if it has one.
    pub fn symbol_name<'c>(self, ir: &Ir<'c>) -> Option<StringAttr<'c>> {
        self.attr(ir, NAME)
    }

    /// Whether it has the [`Symbol`] trait and a name.
    pub fn is_symbol(self, ir: &Ir<'_>) -> bool {
        self.has_trait::<Symbol>(ir) && self.symbol_name(ir).is_some()
    }

    /// Its visibility as a symbol. Public is the default.
    pub fn visibility(self, ir: &Ir<'_>) -> Visibility {
        let keyword = self.attr::<StringAttr<'_>>(ir, VISIBILITY);
        keyword
            .and_then(|text| Visibility::from_keyword(text.bytes()))
            .unwrap_or(Visibility::Public)
    }

    /// Itself or the nearest op around it that is a symbol table. An unregistered op with one
    /// region on the way may be a table too, so then there is no answer.
    pub fn nearest_symbol_table(self, ir: &Ir<'_>) -> Option<Op> {
        let nearest = self.ancestors(ir).find(|op| op.might_be_symbol_table(ir));
        nearest.filter(|op| op.name(ir).is_registered())
    }

    #[inline]
    pub(crate) fn might_be_symbol_table(self, ir: &Ir<'_>) -> bool {
        self.name(ir).might_have_trait::<HasSymbolTable>() && self.regions(ir).len() == 1
    }
}

impl Ir<'_> {
    /// Sets a symbol's visibility.
    pub fn set_visibility(&mut self, op: impl Into<Op>, visibility: Visibility) {
        match visibility {
            Visibility::Public => self.remove_attr(op, VISIBILITY),
            other => self.set_attr(op, VISIBILITY, other.keyword()),
        }
    }
}

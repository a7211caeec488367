//! Symbols: ops with names, and looking them up.

use super::{Ir, Op};
use crate::builtin::{StringAttr, SymbolRefAttr};
use crate::op::traits::{HasSymbolTable, Symbol};
use crate::{Attribute, Result, ensure};
use hashbrown::HashMap;

const NAME: &str = "sym_name";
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
    fn might_be_symbol_table(self, ir: &Ir<'_>) -> bool {
        self.name(ir).might_have_trait::<HasSymbolTable>() && self.regions(ir).len() == 1
    }

    /// Every symbol reference in its attributes. Those of the ops inside are not included.
    pub fn symbol_references<'c>(self, ir: &Ir<'c>, mut visit: impl FnMut(SymbolRefAttr<'c>)) {
        let discardable = self.discardable_attrs(ir).iter().map(|entry| entry.value);
        for attr in self.properties(ir).iter().flatten().copied().chain(discardable) {
            let mut is_leaf = true;
            crate::context::Entity::from(attr).for_each_child(|child| {
                is_leaf &= matches!(child, crate::context::Entity::Type(_))
            });
            match attr.dyn_cast() {
                Some(reference) => visit(reference),
                None if is_leaf => {}
                None => visit_references(attr, &mut visit),
            }
        }
    }
}

/// The parts of a nested reference are not references of their own, so this does not enter one.
fn visit_references<'c>(root: Attribute<'c>, visit: &mut dyn FnMut(SymbolRefAttr<'c>)) {
    let (mut pending, mut seen) =
        (vec![crate::context::Entity::from(root)], hashbrown::HashSet::new());
    while let Some(entity) = pending.pop() {
        match entity.attr_as() {
            _ if !seen.insert(entity) => {}
            Some(reference) => visit(reference),
            None => entity.for_each_child(|child| pending.push(child)),
        }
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

/// The symbols directly inside one op, by name. It does not follow later edits but for its own.
#[derive(Clone, Debug)]
pub struct SymbolTable<'c> {
    op: Op,
    symbols: HashMap<StringAttr<'c>, Op>,
    next_suffix: usize,
}

impl<'c> SymbolTable<'c> {
    /// The table of `op`.
    pub fn new(ir: &Ir<'c>, op: impl Into<Op>) -> Self {
        let op = op.into();
        let symbols =
            op.children(ir).filter_map(|child| Some((child.symbol_name(ir)?, child))).collect();
        Self { op, symbols, next_suffix: 0 }
    }

    /// The symbol with this name.
    pub fn get(&self, ir: &Ir<'c>, name: &str) -> Option<Op> {
        self.lookup(ir, StringAttr::get(ir.context(), name))
    }

    /// The symbol with this name.
    pub fn lookup(&self, ir: &Ir<'c>, name: StringAttr<'c>) -> Option<Op> {
        self.symbols.get(&name).copied().filter(|op| op.is_live(ir))
    }

    /// Adds a symbol, and returns its name, which gets a suffix if it is taken. An op that is not
    /// in the table's block yet is put at the end.
    ///
    /// # Panics
    /// If the op has no symbol name.
    pub fn insert(&mut self, ir: &mut Ir<'c>, symbol: impl Into<Op>) -> StringAttr<'c> {
        let symbol = symbol.into();
        let wanted = symbol.symbol_name(ir).expect("a symbol has a `sym_name`");
        let mut name = wanted;
        while self.lookup(ir, name).is_some_and(|other| other != symbol) {
            let suffix = format!("_{}", self.next_suffix);
            name =
                StringAttr::from_bytes(ir.context(), &[wanted.bytes(), suffix.as_bytes()].concat());
            self.next_suffix += 1;
        }
        ir.set_attr(symbol, NAME, name);
        if symbol.parent(ir) != Some(self.op) {
            let block = self.op.region(ir, 0).entry(ir).expect("a symbol table has a block");
            let terminator = block
                .last_op(ir)
                .filter(|last| last.has_trait::<crate::op::traits::Terminator>(ir));
            ir.move_op(
                symbol,
                terminator.map_or(super::InsertPoint::End(block), super::InsertPoint::Before),
            );
        }
        self.symbols.insert(name, symbol);
        name
    }

    pub(crate) fn verify(ir: &Ir<'c>, op: Op) -> Result {
        ensure!(
            matches!(op.regions(ir), [only] if !only.is_empty(ir)),
            "is a symbol table, so it needs one region with one block"
        );
        let mut seen = HashMap::new();
        for child in op.children(ir) {
            let Some(name) = child.symbol_name(ir) else { continue };
            if let Some(first) = seen.insert(name, child) {
                let error = child.error(ir, format_args!("redefines the symbol {name}"));
                return Err(error.note(first.location(ir).position(), "first defined here"));
            }
        }
        Ok(())
    }
}

/// Looks up symbol references, and builds each table once.
#[derive(Clone, Debug, Default)]
pub struct SymbolTables<'c> {
    tables: HashMap<Op, SymbolTable<'c>>,
    /// For ops far inside a table, that table, and the revision of the IR that it was found in.
    shortcuts: HashMap<Op, (Op, u64)>,
}

/// So many ops around a reference are looked at before a shortcut is worth keeping.
const NEAR: usize = 8;

impl<'c> SymbolTables<'c> {
    /// No tables yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The table of `op`.
    pub fn table(&mut self, ir: &Ir<'c>, op: impl Into<Op>) -> &mut SymbolTable<'c> {
        let op: Op = op.into();
        self.tables.entry(op).or_insert_with(|| SymbolTable::new(ir, op))
    }

    /// The op that `reference` names when `from` holds it.
    pub fn lookup(
        &mut self,
        ir: &Ir<'c>,
        from: impl Into<Op>,
        reference: impl Into<SymbolRefAttr<'c>>,
    ) -> Option<Op> {
        let table = self.table_around(ir, from.into())?;
        self.lookup_in(ir, table, reference.into())
    }

    /// [`Op::nearest_symbol_table`], without going all the way up for each op of a deep nest.
    fn table_around(&mut self, ir: &Ir<'c>, from: Op) -> Option<Op> {
        let mut passed = Vec::new();
        let nearest = from.ancestors(ir).enumerate().find_map(|(distance, op)| {
            if distance >= NEAR {
                match self.shortcuts.get(&op) {
                    Some(&(table, revision)) if revision == ir.revision() => return Some(table),
                    _ => passed.push(op),
                }
            }
            op.might_be_symbol_table(ir).then_some(op)
        })?;
        self.shortcuts.extend(passed.into_iter().map(|op| (op, (nearest, ir.revision()))));
        nearest.nearest_symbol_table(ir)
    }

    /// The op that `reference` names within the symbol table `table`.
    pub fn lookup_in(
        &mut self,
        ir: &Ir<'c>,
        table: impl Into<Op>,
        reference: SymbolRefAttr<'c>,
    ) -> Option<Op> {
        let table: Op = table.into();
        [reference.root()].iter().chain(reference.nested()).copied().try_fold(
            table,
            |scope, name| {
                scope
                    .has_trait::<HasSymbolTable>(ir)
                    .then(|| self.table(ir, scope).lookup(ir, name))?
            },
        )
    }
}

//! Looking symbols up.

use super::symbols::NAME;
use super::{Ir, Op};
use crate::builtin::{StringAttr, SymbolRefAttr};
use crate::op::traits::HasSymbolTable;
use crate::{Attribute, Result, ensure};
use hashbrown::HashMap;
use parking_lot::Mutex;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// By the address of the name, so that the `Ir` that keeps these stays covariant.
type Symbols = Arc<HashMap<usize, Op>>;

fn key(name: StringAttr<'_>) -> usize {
    Attribute::from(name).erase().address()
}

/// The tables that an `Ir` has built, with the revision of each, so that a pattern or a nested pass
/// that looks up one symbol does not read the whole module.
#[derive(Clone, Default)]
pub(super) struct SymbolCache(Arc<Mutex<HashMap<Op, (u64, Symbols)>>>);

impl SymbolCache {
    /// The symbols in `table`, and whether they are up to date, as they are unless `accepts_stale`.
    fn get(ir: &Ir<'_>, table: Op, accepts_stale: bool) -> (Symbols, bool) {
        // Forks share the tables around their ops.
        if let Some((fork, snapshot)) = ir.fork.as_ref().zip(ir.snapshot_for(table)) {
            fork.has_looked_outside.store(true, Ordering::Relaxed);
            let is_intact =
                outline(ir, table, fork.target) == outline(snapshot, table, fork.target);
            if is_intact || accepts_stale {
                let (symbols, is_current) = Self::get(snapshot, table, accepts_stale);
                return (symbols, is_current && is_intact);
            }
        }
        let mut tables = ir.symbols.0.lock();
        match tables.get(&table) {
            Some((revision, symbols)) if *revision == ir.revision() => (symbols.clone(), true),
            Some((_, symbols)) if accepts_stale => (symbols.clone(), false),
            _ => {
                if tables.len() == tables.capacity() {
                    tables.retain(|table, _| table.is_live(ir));
                }
                let named = |child: Op| Some((key(child.symbol_name(ir)?), child));
                let symbols = Arc::new(table.children(ir).filter_map(named).collect());
                tables.insert(table, (ir.revision(), Symbols::clone(&symbols)));
                (symbols, true)
            }
        }
    }
}

/// What a fork changes if it renames its target, or adds a symbol beside that or at an end of
/// `table`. The edits of a fork that changes anything else outside its target are never kept.
fn outline<'c>(ir: &Ir<'c>, table: Op, target: Op) -> Option<impl PartialEq + use<'c>> {
    let block = table.regions(ir).first()?.entry(ir)?;
    let last = block.last_op(ir);
    let ends = (block.first_op(ir), last, last.and_then(|last| last.previous(ir)));
    target.is_live(ir).then(|| (ends, target.symbol_name(ir), target.previous(ir), target.next(ir)))
}

/// The symbols directly inside one op, by name. It does not follow later edits but for its own.
#[derive(Clone, Debug)]
pub struct SymbolTable<'c> {
    op: Op,
    symbols: Symbols,
    next_suffix: usize,
    names: PhantomData<StringAttr<'c>>,
}

impl<'c> SymbolTable<'c> {
    /// The table of `op`.
    pub fn new(ir: &Ir<'c>, op: impl Into<Op>) -> Self {
        let op = op.into();
        let (symbols, _) = SymbolCache::get(ir, op, false);
        Self { op, symbols, next_suffix: 0, names: PhantomData }
    }

    /// The symbol with this name.
    pub fn get(&self, ir: &Ir<'c>, name: &str) -> Option<Op> {
        self.lookup(ir, StringAttr::get(ir.context(), name))
    }

    /// The symbol with this name.
    pub fn lookup(&self, ir: &Ir<'c>, name: StringAttr<'c>) -> Option<Op> {
        self.symbols.get(&key(name)).copied().filter(|op| op.is_live(ir))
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
        Arc::make_mut(&mut self.symbols).insert(key(name), symbol);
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
                return Err(error.note(first.location(ir), "first defined here"));
            }
        }
        Ok(())
    }
}

/// Looks up symbol references. The `Ir` keeps the tables, so making one of these is cheap.
#[derive(Clone, Debug, Default)]
pub struct SymbolTables<'c> {
    tables: HashMap<Op, SymbolTable<'c>>,
    /// Tables from before some edits. What is found in one is checked.
    stale: HashMap<Op, Symbols>,
    /// For ops far inside a scope, that scope, and the revision of the IR that it was found in.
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
        let op = op.into();
        self.tables.entry(op).or_insert_with(|| SymbolTable::new(ir, op))
    }

    /// The op that `reference` names when `from` holds it.
    ///
    /// An unregistered op around `from` may be a symbol table, or not. So it is searched, and then
    /// the ops around it, up to the first that is known to be a table.
    pub fn lookup(
        &mut self,
        ir: &Ir<'c>,
        from: impl Into<Op>,
        reference: impl Into<SymbolRefAttr<'c>>,
    ) -> Option<Op> {
        let (mut scope, reference) = (self.scope_of(ir, from.into())?, reference.into());
        while self.find(ir, scope, reference.root()).is_none() {
            scope = self.outer_scope(ir, scope)?;
        }
        self.lookup_in(ir, scope, reference)
    }

    /// `from` or the nearest op around it that is a symbol table, or is unregistered and holds symbols.
    pub(crate) fn scope_of(&mut self, ir: &Ir<'c>, from: Op) -> Option<Op> {
        let mut passed = Vec::new();
        let nearest = from.ancestors(ir).enumerate().find_map(|(distance, op)| {
            if distance >= NEAR {
                match self.shortcuts.get(&op) {
                    Some(&(table, revision)) if revision == ir.revision() => return Some(table),
                    _ => passed.push(op),
                }
            }
            let is_scope = op.might_be_symbol_table(ir)
                && (op.name(ir).is_registered() || !self.table(ir, op).symbols.is_empty());
            is_scope.then_some(op)
        })?;
        self.shortcuts.extend(passed.into_iter().map(|op| (op, (nearest, ir.revision()))));
        Some(nearest)
    }

    /// Where a name may be that is not in `scope`.
    pub(crate) fn outer_scope(&mut self, ir: &Ir<'c>, scope: Op) -> Option<Op> {
        let parent = scope.parent(ir).filter(|_| !scope.has_trait::<HasSymbolTable>(ir))?;
        self.scope_of(ir, parent)
    }

    /// The op that `reference` names within the symbol table `table`.
    pub fn lookup_in(
        &mut self,
        ir: &Ir<'c>,
        table: impl Into<Op>,
        reference: SymbolRefAttr<'c>,
    ) -> Option<Op> {
        let mut path = std::iter::once(reference.root()).chain(reference.nested().iter().copied());
        path.try_fold(table.into(), |scope, name| self.find(ir, scope, name))
    }

    /// The symbol directly inside `scope`, if that may be a table.
    pub(crate) fn find(&mut self, ir: &Ir<'c>, scope: Op, name: StringAttr<'c>) -> Option<Op> {
        if let Some(table) = self.tables.get(&scope) {
            return table.lookup(ir, name);
        }
        if !scope.might_be_symbol_table(ir) {
            return None;
        }
        let stale = match self.stale.get(&scope) {
            Some(symbols) => symbols,
            None => match SymbolCache::get(ir, scope, true) {
                (_, true) => return self.table(ir, scope).lookup(ir, name),
                (symbols, false) => self.stale.entry(scope).or_insert(symbols),
            },
        };
        let still_holds = |op: &Op| {
            op.is_live(ir) && op.parent(ir) == Some(scope) && op.symbol_name(ir) == Some(name)
        };
        let found = stale.get(&key(name)).copied().filter(still_holds);
        found.or_else(|| self.table(ir, scope).lookup(ir, name))
    }
}

use super::Pass;
use crate::Result;
use crate::builtin::SymbolRefAttr;
use crate::ir::{Ir, Op, SymbolTables, Visibility};
use crate::op::traits::HasSymbolTable;
use hashbrown::{HashMap, HashSet};
use std::collections::VecDeque;

/// Erases the symbols that cannot be seen from outside, and that nothing live refers to.
#[derive(Clone, Copy, Debug, Default)]
pub struct SymbolDce;

impl Pass for SymbolDce {
    fn name(&self) -> &str {
        "symbol-dce"
    }

    fn description(&self) -> &str {
        "Erase unused private symbols"
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        erase_dead_symbols(ir, op, |_, _| true)
    }
}

/// Erases the dead symbols inside `root` among those that `may_erase` picks. The rest count as live.
pub(super) fn erase_dead_symbols(
    ir: &mut Ir<'_>,
    root: Op,
    may_erase: fn(&Ir<'_>, Op) -> bool,
) -> Result {
    if !root.has_trait::<HasSymbolTable>(ir) {
        return Err(root.error(ir, "is not a symbol table, which this pass needs"));
    }
    let mut search = Search {
        ir,
        may_erase,
        tables: SymbolTables::new(),
        is_hidden: HashMap::new(),
        live: HashSet::new(),
        pending: VecDeque::new(),
        candidates: Vec::new(),
    };
    search.enter_table(root, root.parent(ir).is_none() || hides_its_symbols(ir, root));
    while let Some((op, table)) = search.pending.pop_front() {
        search.visit(op, table);
    }
    let Search { mut candidates, live, .. } = search;
    candidates.retain(|symbol| !live.contains(symbol));
    candidates.into_iter().for_each(|symbol| ir.erase(symbol));
    Ok(())
}

fn hides_its_symbols(ir: &Ir<'_>, table: Op) -> bool {
    !table.is_symbol(ir) || table.visibility(ir) == Visibility::Private
}

struct Search<'a, 'c> {
    ir: &'a Ir<'c>,
    may_erase: fn(&Ir<'_>, Op) -> bool,
    tables: SymbolTables<'c>,
    /// By table, whether all uses of its symbols are inside the root.
    is_hidden: HashMap<Op, bool>,
    live: HashSet<Op>,
    /// Live ops with the tables that they are in. A table comes before what it holds.
    pending: VecDeque<(Op, Op)>,
    /// The symbols that go unless they are found to be live.
    candidates: Vec<Op>,
}

impl<'c> Search<'_, 'c> {
    fn enter_table(&mut self, table: Op, is_hidden: bool) {
        let ir = self.ir;
        self.is_hidden.insert(table, is_hidden);
        table.symbol_references(ir, |reference| self.follow(table, reference));
        for op in table.children(ir) {
            let is_unseen = op.is_symbol(ir)
                && match op.visibility(ir) {
                    Visibility::Public => false,
                    Visibility::Nested => is_hidden,
                    Visibility::Private => true,
                };
            if is_unseen && !op.has_uses(ir) && (self.may_erase)(ir, op) {
                self.candidates.push(op);
            } else {
                self.keep(op, table);
            }
        }
    }

    fn keep(&mut self, op: Op, table: Op) {
        if self.live.insert(op) {
            self.pending.push_back((op, table));
        }
    }

    /// An unregistered op may be a table. Looking its references up outside it can only keep more.
    fn visit(&mut self, live: Op, table: Op) {
        let ir = self.ir;
        let mut ops = live.descendants(ir);
        while let Some(op) = ops.next() {
            op.symbol_references(ir, |reference| self.follow(table, reference));
            if op.has_trait::<HasSymbolTable>(ir) {
                ops.skip_nested();
                self.enter_table(op, self.is_hidden[&table] || hides_its_symbols(ir, op));
            }
        }
    }

    fn follow(&mut self, mut table: Op, reference: SymbolRefAttr<'c>) {
        let ir = self.ir;
        for &name in [reference.root()].iter().chain(reference.nested()) {
            let found = table
                .has_trait::<HasSymbolTable>(ir)
                .then(|| self.tables.table(ir, table).lookup(ir, name));
            let Some(symbol) = found.flatten() else { return };
            self.keep(symbol, table);
            table = symbol;
        }
    }
}

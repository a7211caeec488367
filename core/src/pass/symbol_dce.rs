use super::{PassContext, RunPass};
use crate::builtin::SymbolRefAttr;
use crate::ir::{Ir, Op, SymbolTables, SymbolUses, Visibility};
use crate::op::traits::HasSymbolTable;
use crate::{Result, pass};
use hashbrown::{HashMap, HashSet};

/// Erase unused private symbols.
///
/// A symbol goes if it cannot be seen from outside, and nothing live refers to it.
#[pass(statistics(num_erased = "Symbols erased"))]
#[derive(Clone, Copy, Debug)]
pub struct SymbolDce;

impl<'c> RunPass<'c> for SymbolDce {
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: Op) -> Result {
        let erased = erase_dead_symbols(cx, op, |_, _| true)?;
        cx.count(Self::NUM_ERASED, erased);
        Ok(())
    }
}

/// Erases the dead symbols inside `root` among those that `may_erase` picks, and returns how many
/// those were. The rest count as live.
pub(super) fn erase_dead_symbols(
    ir: &mut Ir<'_>,
    root: Op,
    may_erase: fn(&Ir<'_>, Op) -> bool,
) -> Result<usize> {
    if !root.has_trait::<HasSymbolTable>(ir) {
        return Err(root.error(ir, "is not a symbol table, which this pass needs"));
    }
    let (tables, uses, unreached, live, pending, candidates) = Default::default();
    let mut search = Search { ir, may_erase, tables, uses, unreached, live, pending, candidates };
    search.follow_references(root, root);
    search.enter_table(root, root.parent(ir).is_none() || hides_its_symbols(ir, root));
    while let Some((op, is_hidden)) = search.pending.pop() {
        search.visit(op, is_hidden);
    }
    let Search { mut candidates, unreached, .. } = search;
    candidates.retain(|symbol| unreached.contains_key(symbol));
    candidates.iter().for_each(|&symbol| ir.erase(symbol));
    Ok(candidates.len())
}

fn hides_its_symbols(ir: &Ir<'_>, table: Op) -> bool {
    !table.is_symbol(ir) || table.visibility(ir) == Visibility::Private
}

struct Search<'a, 'c> {
    ir: &'a Ir<'c>,
    may_erase: fn(&Ir<'_>, Op) -> bool,
    tables: SymbolTables<'c>,
    uses: SymbolUses<'c>,
    /// The symbols that go unless they are referred to, in the order that they were met.
    candidates: Vec<Op>,
    /// Those that have not been referred to, with whether their table is hidden.
    unreached: HashMap<Op, bool>,
    /// The symbols that have been referred to. Their tables may not have been entered yet.
    live: HashSet<Op>,
    /// Live ops, with whether all uses of the symbols of their table are inside the root.
    pending: Vec<(Op, bool)>,
}

impl<'c> Search<'_, 'c> {
    fn enter_table(&mut self, table: Op, is_hidden: bool) {
        let ir = self.ir;
        for op in table.children(ir) {
            let is_unseen = op.is_symbol(ir)
                && match op.visibility(ir) {
                    Visibility::Public => false,
                    Visibility::Nested => is_hidden,
                    Visibility::Private => true,
                };
            if is_unseen && !op.has_uses(ir) && !self.live.contains(&op) && (self.may_erase)(ir, op)
            {
                self.candidates.push(op);
                self.unreached.insert(op, is_hidden);
            } else {
                self.pending.push((op, is_hidden));
            }
        }
    }

    fn visit(&mut self, live: Op, is_hidden: bool) {
        let (ir, mut around) = (self.ir, (None, None));
        let mut ops = live.descendants(ir);
        while let Some(op) = ops.next() {
            if around.0 != op.block(ir) {
                around = (op.block(ir), op.parent(ir).and_then(|it| self.tables.scope_of(ir, it)));
            }
            around.1.into_iter().for_each(|scope| self.follow_references(op, scope));
            // The references on a table may be meant for the symbols in it.
            if op.might_be_symbol_table(ir) && self.tables.scope_of(ir, op) == Some(op) {
                self.follow_references(op, op);
            }
            if op.has_trait::<HasSymbolTable>(ir) {
                ops.skip_nested();
                self.enter_table(op, is_hidden || hides_its_symbols(ir, op));
            }
        }
    }

    /// An unregistered op may be a table or not, so what a reference would name either way is kept.
    fn follow_references(&mut self, op: Op, scope: Op) {
        let (ir, mut references) = (self.ir, Vec::new());
        self.uses.visit(ir, op, scope, &mut |reference| references.push(reference));
        let mut next = Some(scope).filter(|_| !references.is_empty());
        while let Some(scope) = next {
            references.iter().for_each(|&reference| self.keep_path(scope, reference));
            next = self.tables.outer_scope(ir, scope);
        }
    }

    fn keep_path(&mut self, mut scope: Op, reference: SymbolRefAttr<'c>) {
        for &name in [reference.root()].iter().chain(reference.nested()) {
            let Some(symbol) = self.tables.find(self.ir, scope, name) else { return };
            self.live.insert(symbol);
            self.pending
                .extend(self.unreached.remove(&symbol).map(|is_hidden| (symbol, is_hidden)));
            scope = symbol;
        }
    }
}

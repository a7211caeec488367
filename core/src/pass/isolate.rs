//! Copies an isolated op into an `Ir` of its own, where one thread can edit it, and back.
//!
//! With the copy go *shells*: the ops around it and the symbols that it refers to, with their
//! attributes and types but with nothing else in their regions.

use crate::Result;
use crate::builtin::SymbolRefAttr;
use crate::ir::{Block, InsertPoint, Ir, IrMap, Op, OpState, SymbolTable};
use crate::op::traits::HasSymbolTable;
use hashbrown::HashMap;

/// The symbol tables that copies look into, built once and then shared between threads.
#[derive(Default)]
pub(super) struct Surroundings<'c> {
    tables: HashMap<Op, SymbolTable<'c>>,
}

impl<'c> Surroundings<'c> {
    /// Builds the table around `target`, and the tables in that.
    pub(super) fn prepare(&mut self, ir: &Ir<'c>, target: Op) {
        let around = target.nearest_symbol_table(ir).filter(|&table| table != target);
        let mut pending: Vec<Op> =
            around.into_iter().filter(|table| !self.tables.contains_key(table)).collect();
        while let Some(table) = pending.pop() {
            self.tables.entry(table).or_insert_with(|| {
                pending.extend(table.children(ir).filter(|op| op.has_trait::<HasSymbolTable>(ir)));
                SymbolTable::new(ir, table)
            });
        }
    }

    /// The last op on the path of `reference` that exists.
    fn resolve(&self, ir: &Ir<'c>, table: Op, reference: SymbolRefAttr<'c>) -> Op {
        let mut found = table;
        for &name in [reference.root()].iter().chain(reference.nested()) {
            match self.tables.get(&found).and_then(|table| table.lookup(ir, name)) {
                Some(symbol) => found = symbol,
                None => break,
            }
        }
        found
    }
}

pub(super) struct Isolated<'c> {
    ir: Ir<'c>,
    original: Op,
    copy: Op,
    size: usize,
    /// By the original op or block.
    shells: HashMap<Op, Op>,
    shell_blocks: HashMap<Block, Block>,
}

impl<'c> Isolated<'c> {
    /// Copies `original`, which has `size` ops.
    pub(super) fn new(
        source: &Ir<'c>,
        original: Op,
        size: usize,
        surroundings: &Surroundings<'c>,
    ) -> Self {
        let mut this = Self {
            ir: Ir::new(source.context()),
            original,
            copy: original,
            size,
            shells: HashMap::new(),
            shell_blocks: HashMap::new(),
        };
        let point = this.place_of(source, original);
        let mut map = IrMap::with_capacity(size);
        this.stand_in_for_uses(source, original, &mut map);
        this.copy = this.ir.import_op(source, original, point, &mut map);

        if let Some(table) = original.nearest_symbol_table(source).filter(|&op| op != original) {
            let mut symbols = Vec::new();
            for op in original.descendants(source) {
                op.symbol_references(source, |reference| {
                    symbols.push(surroundings.resolve(source, table, reference));
                });
            }
            for symbol in symbols {
                if symbol != original && !this.shells.contains_key(&symbol) {
                    let point = this.place_of(source, symbol);
                    this.add_shell(source, symbol, point);
                }
            }
        }
        this
    }

    /// Where the copy or shell of `op` goes. Makes the shells around it that are missing.
    fn place_of(&mut self, source: &Ir<'c>, op: Op) -> InsertPoint {
        let is_missing = |op: &Op| !self.shells.contains_key(op);
        let missing: Vec<Op> = op.ancestors(source).skip(1).take_while(is_missing).collect();
        for parent in missing.into_iter().rev() {
            let point = self.place_in_parent(source, parent);
            self.add_shell(source, parent, point);
        }
        self.place_in_parent(source, op)
    }

    fn place_in_parent(&mut self, source: &Ir<'c>, op: Op) -> InsertPoint {
        let Some((block, parent)) = op.block(source).zip(op.parent(source)) else {
            return InsertPoint::Detached;
        };
        InsertPoint::End(*self.shell_blocks.entry(block).or_insert_with(|| {
            let regions = parent.regions(source).iter().zip(self.shells[&parent].regions(&self.ir));
            let region = { regions }.find(|pair| Some(*pair.0) == block.region(source));
            let region = *region.expect("a block is in a region of its parent").1;
            let arguments = block.arguments(source);
            let shell = self
                .ir
                .new_block(arguments.map(|value| (value.ty(source), value.location(source))));
            self.ir.move_block(shell, region, None);
            shell
        }))
    }

    fn add_shell(&mut self, source: &Ir<'c>, op: Op, point: InsertPoint) {
        let (mut state, mut map) = (OpState::like(source, op), IrMap::new());
        self.stand_in_for_uses(source, op, &mut map);
        state.operands.iter_mut().for_each(|value| *value = map.value(*value));
        state.successors.iter_mut().for_each(|block| *block = map.block(*block));
        state.regions = op.regions(source).iter().map(|_| self.ir.new_region()).collect();
        self.shells.insert(op, self.ir.create(&state, op.location(source), point));
    }

    /// Maps the operands and successors of `op` to arguments and blocks that are in no region.
    fn stand_in_for_uses(&mut self, source: &Ir<'c>, op: Op, map: &mut IrMap) {
        let described = |value: crate::ir::Value| (value.ty(source), value.location(source));
        if !op.operands(source).is_empty() {
            let holder = self.ir.new_block(op.operands(source).map(described));
            let pairs = op.operands(source).zip(holder.arguments(&self.ir));
            pairs.for_each(|(value, stand_in)| map.map_value(value, stand_in));
        }
        for block in op.successors(source) {
            map.map_block(block, self.ir.new_block(block.arguments(source).map(described)));
        }
    }

    /// Runs `edit` on the copy, and keeps that if it has changed.
    pub(super) fn edit(
        mut self,
        source: &Ir<'c>,
        edit: impl FnOnce(&mut Ir<'c>, Op) -> Result,
    ) -> Result<Option<Self>> {
        let (revision, boundary) = (self.ir.revision(), OpState::like(&self.ir, self.copy));
        let home = self.copy.block(&self.ir);
        edit(&mut self.ir, self.copy)?;
        if self.ir.revision() == revision {
            return Ok(None);
        }
        let (ir, copy) = (&self.ir, self.copy);
        let keeps_its_place = copy.is_live(ir)
            && copy.block(ir) == home
            && copy.operands(ir).eq(boundary.operands)
            && copy.successors(ir).eq(boundary.successors)
            && copy.results(ir).types().eq(boundary.types);
        if !(keeps_its_place && self.are_shells_unchanged(source)) {
            let message = "may be changed by a nested pass only in its attributes and regions, \
                           and nothing outside it may: run the pass on the op around it";
            return Err(self.original.error(source, message));
        }
        Ok(Some(self))
    }

    /// An edit outside the copy would be lost.
    fn are_shells_unchanged(&self, source: &Ir<'c>) -> bool {
        let ir = &self.ir;
        let is_same = |(original, shell): (&Op, &Op)| {
            shell.is_live(ir) && shell.has_same_shape(ir, *original, source)
        };
        // Each shell and the copy is in a shell, but for the outermost.
        self.shells.iter().all(is_same)
            && self.shells.values().flat_map(|shell| shell.children(ir)).count()
                == self.shells.len()
    }

    /// Gives the original the copy's attributes, location and contents.
    pub(super) fn copy_back(self, target: &mut Ir<'c>) {
        let Self { ir, original, copy, size, .. } = &self;
        let mut map = IrMap::with_capacity(*size);
        for (index, &region) in copy.regions(ir).iter().enumerate() {
            let home = original.region(target, index);
            target.clear_region(home);
            target.import_blocks(ir, region, home, None, &mut map);
        }
        for (slot, &value) in copy.properties(ir).iter().enumerate() {
            target.set_property(*original, slot, value);
        }
        target.set_discardable_attrs(*original, copy.discardable_attrs(ir));
        target.set_location(*original, copy.location(ir));
    }
}

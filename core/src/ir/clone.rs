//! Copying ops and regions, within an `Ir` or from another.

use super::{Block, InsertPoint, Ir, Op, OpParts, Region, Value};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// What each value and block becomes in a copy. What is not in it stays as it is.
#[derive(Clone, Debug, Default)]
pub struct IrMap {
    values: HashMap<Value, Value>,
    blocks: HashMap<Block, Block>,
}

impl IrMap {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty map with room for this many values.
    pub fn with_capacity(values: usize) -> Self {
        Self { values: HashMap::with_capacity(values), blocks: HashMap::new() }
    }

    /// Maps a value.
    #[inline]
    pub fn map_value(&mut self, from: Value, to: Value) {
        self.values.insert(from, to);
    }

    /// Maps a block.
    #[inline]
    pub fn map_block(&mut self, from: Block, to: Block) {
        self.blocks.insert(from, to);
    }

    /// What a value is mapped to, or the value itself.
    #[inline]
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What a block is mapped to, or the block itself.
    #[inline]
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }

    /// Whether a value is mapped.
    #[inline]
    pub fn has_value(&self, value: Value) -> bool {
        self.values.contains_key(&value)
    }
}

/// What is left to copy of a block: the next op, and the block that its copy goes into.
type Cursor = (Op, Block);

/// Copies in two steps, structure and then uses, because a use may come before its definition.
/// Both go in the order of the text, so the use lists of a copy do not depend on earlier edits.
struct Copier<'a, 'c> {
    target: &'a mut Ir<'c>,
    /// Nothing when the source is the target.
    source: Option<&'a Ir<'c>>,
    map: &'a mut IrMap,
    cursors: Vec<Cursor>,
    /// Originals with their copies, which have yet to get operands and successors.
    unconnected: Vec<(Op, Op)>,
}

impl<'a, 'c> Copier<'a, 'c> {
    fn new(target: &'a mut Ir<'c>, source: Option<&'a Ir<'c>>, map: &'a mut IrMap) -> Self {
        Self { target, source, map, cursors: Vec::new(), unconnected: Vec::new() }
    }

    #[inline]
    fn source(&self) -> &Ir<'c> {
        self.source.unwrap_or(self.target)
    }

    /// Copies an op without operands and successors, and queues what it holds.
    #[inline]
    fn copy(&mut self, op: Op, point: InsertPoint) -> Op {
        let regions: SmallVec<[Region; 2]> =
            (0..op.regions(self.source()).len()).map(|_| self.target.new_region()).collect();
        let source = self.source.unwrap_or(self.target);
        let types: SmallVec<[_; 2]> = op.results(source).types().collect();
        let properties = SmallVec::<[_; 4]>::from_slice(op.properties(source));
        let is_connected = op.operands(source).is_empty() && op.successors(source).len() == 0;
        let parts = OpParts {
            name: op.name(source),
            location: op.location(source),
            operands: &[],
            types: &types,
            properties: &properties,
            attributes: op.discardable_dictionary(source),
            regions: &regions,
            successors: &[],
        };
        let copy = self.target.create_from(&parts, point);
        for index in 0..types.len() {
            self.map.map_value(op.result(self.source(), index), copy.result(self.target, index));
        }
        if !is_connected {
            self.unconnected.push((op, copy));
        }
        for (index, &region) in regions.iter().enumerate().rev() {
            self.copy_blocks(op.region(self.source(), index), region);
        }
        copy
    }

    /// Copies the blocks of a region without their ops, and queues those.
    fn copy_blocks(&mut self, region: Region, copy: Region) {
        let first_cursor = self.cursors.len();
        let mut next_block = region.entry(self.source());
        while let Some(block) = next_block {
            let new_block = self.target.new_block([]);
            self.target.move_block(new_block, copy, None);
            self.map.map_block(block, new_block);
            let may_be_given = block.is_entry(self.source()) && copy.parent(self.target).is_none();
            for index in 0..block.arguments(self.source()).len() {
                let argument = block.argument(self.source(), index);
                if !(may_be_given && self.map.has_value(argument)) {
                    let (ty, location) =
                        (argument.ty(self.source()), argument.location(self.source()));
                    self.map.map_value(argument, self.target.add_argument(new_block, ty, location));
                }
            }
            self.cursors.extend(block.first_op(self.source()).map(|op| (op, new_block)));
            next_block = block.next(self.source());
        }
        self.cursors[first_cursor..].reverse();
    }

    #[track_caller]
    fn finish(mut self) {
        while let Some((op, block)) = self.cursors.pop() {
            self.cursors.extend(op.next(self.source()).map(|next| (next, block)));
            self.copy(op, InsertPoint::End(block));
        }
        let (mut operands, mut successors) = (Vec::new(), Vec::new());
        for &(op, copy) in &self.unconnected {
            let source = self.source.unwrap_or(self.target);
            operands.clear();
            operands.extend(op.operands(source).map(|value| self.map.value(value)));
            successors.clear();
            successors.extend(op.successors(source).map(|block| self.map.block(block)));
            self.target.check_live(&operands, &[]);
            self.target.ops[copy.index].operands = self.target.new_operands(copy.index, &operands);
            if !successors.is_empty() {
                self.target.set_successors(copy, &successors);
            }
        }
    }
}

impl<'c> Ir<'c> {
    #[track_caller]
    fn copy_op(
        &mut self,
        source: Option<&Ir<'c>>,
        op: Op,
        point: InsertPoint,
        map: &mut IrMap,
    ) -> Op {
        let mut copier = Copier::new(self, source, map);
        let copy = copier.copy(op, InsertPoint::Detached);
        copier.finish();
        self.move_op(copy, point);
        copy
    }

    /// Copies an op and all that it holds to `point`. Operands and successors go through `map`,
    /// which learns every copied value and block.
    #[track_caller]
    pub fn clone_op(&mut self, op: impl Into<Op>, point: InsertPoint, map: &mut IrMap) -> Op {
        let op: Op = op.into();
        self.copy_op(None, op, point, map)
    }

    /// Like [`clone_op`](Self::clone_op), from another `Ir` of the same context. `map` must cover
    /// whatever the op uses from outside itself.
    #[track_caller]
    pub fn import_op(
        &mut self,
        source: &Ir<'c>,
        op: impl Into<Op>,
        point: InsertPoint,
        map: &mut IrMap,
    ) -> Op {
        let op: Op = op.into();
        self.copy_op(Some(source), op, point, map)
    }

    /// Copies the blocks of `region` into `target`, before the block `before` or last. Entry
    /// arguments that `map` has already are left out.
    #[track_caller]
    pub fn clone_blocks(
        &mut self,
        region: Region,
        target: Region,
        before: Option<Block>,
        map: &mut IrMap,
    ) {
        self.copy_blocks(None, region, (target, before), map);
    }

    /// Like [`clone_blocks`](Self::clone_blocks), from another `Ir` of the same context.
    #[track_caller]
    pub fn import_blocks(
        &mut self,
        source: &Ir<'c>,
        region: Region,
        target: Region,
        before: Option<Block>,
        map: &mut IrMap,
    ) {
        self.copy_blocks(Some(source), region, (target, before), map);
    }

    #[track_caller]
    fn copy_blocks(
        &mut self,
        source: Option<&Ir<'c>>,
        region: Region,
        (target, before): (Region, Option<Block>),
        map: &mut IrMap,
    ) {
        let copy = self.new_region();
        let mut copier = Copier::new(self, source, map);
        copier.copy_blocks(region, copy);
        copier.finish();
        self.move_blocks(copy, target, before);
        self.erase_region(copy);
    }
}

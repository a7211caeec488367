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

/// Copies in two steps, structure and then uses, because a use may come before its definition.
struct Copier<'a, 'c> {
    target: &'a mut Ir<'c>,
    /// Nothing when the source is the target.
    source: Option<&'a Ir<'c>>,
    map: &'a mut IrMap,
    /// Originals with their copies: regions to be filled, and ops to be connected.
    regions: Vec<(Region, Region)>,
    ops: Vec<(Op, Op)>,
}

impl<'c> Copier<'_, 'c> {
    #[inline]
    fn source(&self) -> &Ir<'c> {
        self.source.unwrap_or(self.target)
    }

    /// Copies an op with empty regions, and without operands and successors.
    fn shell(&mut self, op: Op, point: InsertPoint) -> Op {
        let originals: SmallVec<[Region; 2]> = op.regions(self.source()).into();
        let regions: SmallVec<[Region; 2]> =
            originals.iter().map(|_| self.target.new_region()).collect();
        self.regions.extend(originals.into_iter().zip(regions.iter().copied()));
        let source = self.source();
        let types: SmallVec<[_; 2]> = op.results(source).types().collect();
        let properties: SmallVec<[_; 4]> = op.properties(source).into();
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
        self.ops.push((op, copy));
        copy
    }

    fn fill(&mut self, region: Region, copy: Region) {
        let mut next_block = region.entry(self.source());
        while let Some(block) = next_block {
            let new_block = self.target.new_block([]);
            self.target.move_block(new_block, copy, None);
            self.map.map_block(block, new_block);
            for index in 0..block.arguments(self.source()).len() {
                let argument = block.argument(self.source(), index);
                if !(self.map.has_value(argument)
                    && block.is_entry(self.source())
                    && copy.parent(self.target).is_none())
                {
                    let (ty, location) =
                        (argument.ty(self.source()), argument.location(self.source()));
                    self.map.map_value(argument, self.target.add_argument(new_block, ty, location));
                }
            }
            let mut next_op = block.first_op(self.source());
            while let Some(op) = next_op {
                self.shell(op, InsertPoint::End(new_block));
                next_op = op.next(self.source());
            }
            next_block = block.next(self.source());
        }
    }

    #[track_caller]
    fn finish(mut self) {
        while let Some((region, copy)) = self.regions.pop() {
            self.fill(region, copy);
        }
        for &(op, copy) in &self.ops {
            let source = self.source.unwrap_or(self.target);
            let operands: SmallVec<[Value; 4]> =
                op.operands(source).map(|value| self.map.value(value)).collect();
            let successors: SmallVec<[Block; 2]> =
                op.successors(source).map(|block| self.map.block(block)).collect();
            self.target.set_operands(copy, &operands);
            self.target.set_successors(copy, &successors);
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
        let mut copier = Copier { target: self, source, map, regions: Vec::new(), ops: Vec::new() };
        let copy = copier.shell(op, InsertPoint::Detached);
        copier.finish();
        self.move_op(copy, point);
        copy
    }

    /// Copies an op and all that it holds to `point`. Operands and successors go through `map`,
    /// which learns every copied value and block.
    #[track_caller]
    pub fn clone_op(&mut self, op: Op, point: InsertPoint, map: &mut IrMap) -> Op {
        self.copy_op(None, op, point, map)
    }

    /// Like [`clone_op`](Self::clone_op), from another `Ir` of the same context. `map` must cover
    /// whatever the op uses from outside itself.
    #[track_caller]
    pub fn import_op(
        &mut self,
        source: &Ir<'c>,
        op: Op,
        point: InsertPoint,
        map: &mut IrMap,
    ) -> Op {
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
        let copy = self.new_region();
        Copier { target: self, source: None, map, regions: vec![(region, copy)], ops: Vec::new() }
            .finish();
        self.move_blocks(copy, target, before);
        self.erase_region(copy);
    }
}

//! Reading blocks and regions.

use super::arenas::{NONE, linked};
use super::{Block, Ir, Op, Region, Use, Value, Values};
use crate::op::traits::Terminator;
use std::iter::successors;

impl Block {
    /// Its arguments.
    #[inline]
    #[track_caller]
    pub fn arguments<'a, 'c>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        Values::arguments(ir, &ir.block_data(self).arguments)
    }

    /// One argument.
    #[inline]
    #[track_caller]
    pub fn argument(self, ir: &Ir<'_>, index: usize) -> Value {
        self.arguments(ir).at(index)
    }

    /// Its ops, in order.
    #[inline]
    #[track_caller]
    pub fn ops<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + Clone + 'a {
        successors(self.first_op(ir), move |op| op.next(ir))
    }

    /// Its first op.
    #[inline]
    #[track_caller]
    pub fn first_op(self, ir: &Ir<'_>) -> Option<Op> {
        ir.op_at(ir.block_data(self).ops.first)
    }

    /// Its last op.
    #[inline]
    #[track_caller]
    pub fn last_op(self, ir: &Ir<'_>) -> Option<Op> {
        ir.op_at(ir.block_data(self).ops.last)
    }

    /// Its last op, if that is a terminator or is unregistered and so may be one.
    #[inline]
    #[track_caller]
    pub fn terminator(self, ir: &Ir<'_>) -> Option<Op> {
        self.last_op(ir).filter(|op| op.name(ir).might_have_trait::<Terminator>())
    }

    /// Whether it has no ops.
    #[inline]
    #[track_caller]
    pub fn is_empty(self, ir: &Ir<'_>) -> bool {
        ir.block_data(self).ops.first == NONE
    }

    /// The region that holds it.
    #[inline]
    #[track_caller]
    pub fn region(self, ir: &Ir<'_>) -> Option<Region> {
        ir.region_at(ir.block_data(self).links.parent)
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent(self, ir: &Ir<'_>) -> Option<Op> {
        self.region(ir)?.parent(ir)
    }

    /// Whether it is the first block of a region.
    #[inline]
    #[track_caller]
    pub fn is_entry(self, ir: &Ir<'_>) -> bool {
        let links = ir.block_data(self).links;
        links.parent != NONE && links.previous == NONE
    }

    /// The next block of its region.
    #[inline]
    #[track_caller]
    pub fn next(self, ir: &Ir<'_>) -> Option<Block> {
        ir.block_at(ir.block_data(self).links.next)
    }

    /// The previous block of its region.
    #[inline]
    #[track_caller]
    pub fn previous(self, ir: &Ir<'_>) -> Option<Block> {
        ir.block_at(ir.block_data(self).links.previous)
    }

    /// Its uses as a successor, the newest first.
    #[inline]
    #[track_caller]
    pub fn uses<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Use> + Clone + 'a {
        super::uses::chain(&ir.successors, ir.block_data(self).first_use).map(|(slot, owner)| {
            let op = linked(ir.op_at(owner));
            Use { op, index: (slot - op.successor_span(ir).start) as usize }
        })
    }

    /// Whether anything branches to it.
    #[inline]
    #[track_caller]
    pub fn has_uses(self, ir: &Ir<'_>) -> bool {
        ir.block_data(self).first_use != NONE
    }

    /// The block of each use. One that branches here twice comes twice.
    #[inline]
    #[track_caller]
    pub fn predecessors<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Block> + Clone + 'a {
        self.uses(ir).filter_map(|edge| edge.op.block(ir))
    }

    /// The successors of its last op.
    #[inline]
    #[track_caller]
    pub fn successors<'a>(
        self,
        ir: &'a Ir<'_>,
    ) -> impl DoubleEndedIterator<Item = Block> + Clone + 'a {
        self.last_op(ir).into_iter().flat_map(|last| last.successors(ir))
    }
}

impl Region {
    /// Its blocks, in order.
    #[inline]
    #[track_caller]
    pub fn blocks<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Block> + Clone + 'a {
        successors(self.entry(ir), move |block| block.next(ir))
    }

    /// The ops directly in its blocks.
    #[inline]
    #[track_caller]
    pub fn ops<'a>(self, ir: &'a Ir<'_>) -> impl Iterator<Item = Op> + Clone + 'a {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// Its first block.
    #[inline]
    #[track_caller]
    pub fn entry(self, ir: &Ir<'_>) -> Option<Block> {
        ir.block_at(ir.region_data(self).blocks.first)
    }

    /// Its last block.
    #[inline]
    #[track_caller]
    pub fn last_block(self, ir: &Ir<'_>) -> Option<Block> {
        ir.block_at(ir.region_data(self).blocks.last)
    }

    /// Its block, if it has exactly one.
    #[inline]
    #[track_caller]
    pub fn single_block(self, ir: &Ir<'_>) -> Option<Block> {
        let blocks = ir.region_data(self).blocks;
        ir.block_at(blocks.first).filter(|_| blocks.first == blocks.last)
    }

    /// Whether it has no blocks.
    #[inline]
    #[track_caller]
    pub fn is_empty(self, ir: &Ir<'_>) -> bool {
        ir.region_data(self).blocks.first == NONE
    }

    /// The arguments of its first block.
    #[inline]
    #[track_caller]
    pub fn arguments<'a, 'c>(self, ir: &'a Ir<'c>) -> Values<'a, 'c> {
        self.entry(ir).map_or_else(|| Values::arguments(ir, &[]), |entry| entry.arguments(ir))
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent(self, ir: &Ir<'_>) -> Option<Op> {
        ir.op_at(ir.region_data(self).parent)
    }

    /// Whether `other` is this region or is nested in it.
    pub fn contains(self, ir: &Ir<'_>, other: Region) -> bool {
        successors(Some(other), |region| region.parent(ir)?.parent_region(ir))
            .any(|region| region == self)
    }

    /// Whether its ops may use values that are defined after them: it has one block, and its op
    /// has graph regions or is unregistered.
    #[inline]
    pub fn is_graph(self, ir: &Ir<'_>) -> bool {
        let is_graph_op =
            |op: Op| op.name(ir).might_have_trait::<crate::op::traits::GraphRegions>();
        self.single_block(ir).is_some() && self.parent(ir).is_some_and(is_graph_op)
    }
}

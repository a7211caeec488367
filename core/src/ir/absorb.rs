//! Moving all of one `Ir` into another.

use super::arenas::{ARGUMENT, Ends, Links, NONE, Span, Stamps, UseData};
use super::{Block, Ir, Op, Region, Value};
use std::num::NonZeroU32;

/// Turns the ids of an absorbed `Ir` into those of its new owner.
pub(crate) struct Moved {
    stamp: NonZeroU32,
    ops: Offset,
    values: Offset,
    blocks: Offset,
    regions: Offset,
}

impl Moved {
    pub(crate) fn op(&self, op: Op) -> Op {
        Op { index: self.ops.0 + op.index, stamp: self.stamp }
    }

    pub(crate) fn value(&self, value: Value) -> Value {
        Value { index: self.values.0 + value.index, stamp: self.stamp }
    }

    pub(crate) fn block(&self, block: Block) -> Block {
        Block { index: self.blocks.0 + block.index, stamp: self.stamp }
    }

    pub(crate) fn region(&self, region: Region) -> Region {
        Region { index: self.regions.0 + region.index, stamp: self.stamp }
    }
}

/// Where the absorbed records of a pool start.
#[derive(Clone, Copy)]
struct Offset(u32);

impl Offset {
    #[inline(always)]
    fn link(self, link: &mut u32) {
        // The pool has room for its records, so only `NONE` overflows, and it stays as it is.
        *link = link.saturating_add(self.0);
    }

    #[inline(always)]
    fn span(self, span: &mut Span) {
        span.start += self.0;
    }

    #[inline(always)]
    fn ends(self, ends: &mut Ends) {
        self.link(&mut ends.first);
        self.link(&mut ends.last);
    }

    #[inline(always)]
    fn links(self, links: &mut Links, parents: Self) {
        parents.link(&mut links.parent);
        self.link(&mut links.previous);
        self.link(&mut links.next);
    }

    #[inline(always)]
    fn use_data(self, data: &mut UseData, targets: Self, ops: Self) {
        targets.link(&mut data.target);
        ops.link(&mut data.owner);
        self.link(&mut data.previous);
        self.link(&mut data.next);
    }
}

const _: () = assert!(NONE == u32::MAX);

impl<'c> Ir<'c> {
    /// Takes over all that `other` holds, with every list in its order. Nothing is recorded, and
    /// the free slots of `other` are not used again. It is left empty, with its memory.
    pub(crate) fn absorb(&mut self, other: &mut Ir<'c>) -> Moved {
        self.check_own(other.ctx, "`Ir`");
        let [ops, values, operands, successors, properties, extras, blocks, regions] = [
            self.ops.limit(),
            self.values.limit(),
            self.operands.limit(),
            self.successors.limit(),
            self.properties.limit(),
            self.extras.limit(),
            self.blocks.limit(),
            self.regions.limit(),
        ]
        .map(|limit| Offset(limit as u32));
        let moved = Moved { stamp: self.stamps.first, ops, values, blocks, regions };
        let stamp = Some(moved.stamp);

        self.ops.append(&mut other.ops, |op| {
            op.stamp = op.stamp.and(stamp);
            ops.links(&mut op.links, blocks);
            operands.span(&mut op.operands);
            values.span(&mut op.results);
            properties.link(&mut op.properties);
            extras.link(&mut op.extra);
        });
        self.locations.append(&mut other.locations, |_| {});
        self.properties.append(&mut other.properties, |_| {});
        self.values.append(&mut other.values, |value| {
            value.stamp = value.stamp.and(stamp);
            operands.link(&mut value.first_use);
            (if value.position & ARGUMENT == 0 { ops } else { blocks }).link(&mut value.owner);
        });
        self.operands.append(&mut other.operands, |data| operands.use_data(data, values, ops));
        self.successors
            .append(&mut other.successors, |data| successors.use_data(data, blocks, ops));
        self.extras.append(&mut other.extras, |extra| {
            successors.span(&mut extra.successors);
            extra.regions.iter_mut().for_each(|region| *region = moved.region(*region));
        });
        self.blocks.append(&mut other.blocks, |block| {
            block.stamp = block.stamp.and(stamp);
            blocks.links(&mut block.links, regions);
            ops.ends(&mut block.ops);
            successors.link(&mut block.first_use);
            block.arguments.iter_mut().for_each(|(value, _)| *value = moved.value(*value));
        });
        self.regions.append(&mut other.regions, |region| {
            region.stamp = region.stamp.and(stamp);
            ops.link(&mut region.parent);
            blocks.ends(&mut region.blocks);
        });
        other.stamps = Stamps::new();
        moved
    }
}

//! Moving all of one `Ir` into another.

use super::arenas::{ARGUMENT, Ends, Links, NONE, Span, Stamps, UseData};
use super::{Block, Ir, Op, Region, Value};
use std::num::NonZeroU32;

/// Turns the ids of an absorbed `Ir` into those of its new owner.
pub(crate) struct Moved {
    /// Those of the new owner, before it absorbed.
    stamps: Stamps,
    ops: Offset,
    values: Offset,
    blocks: Offset,
    regions: Offset,
}

macro_rules! moved_ids {
    ($($method:ident: $id:ident in $pool:ident,)*) => {$(
        pub(crate) fn $method(&self, id: $id) -> $id {
            let (owner, stamp) = (self.stamps.owner, self.stamp(id.stamp));
            $id { owner, stamp, index: self.$pool.0 + id.index }
        }
    )*};
}

impl Moved {
    moved_ids! {
        op: Op in ops,
        value: Value in values,
        block: Block in blocks,
        region: Region in regions,
    }

    #[inline(always)]
    fn stamp(&self, stamp: NonZeroU32) -> NonZeroU32 {
        self.stamps.after(stamp.get() - 1)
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
    /// Takes over all that `other` holds, with every list in its order. Nothing is recorded.
    /// `other` is left empty, with its memory.
    pub(crate) fn absorb(&mut self, other: &mut Ir<'c>) -> Moved {
        self.check_own(other.ctx, "`Ir`");
        let [ops, values, operands, successors, properties, extras, blocks, regions] = [
            self.ops.claim_for(&other.ops),
            self.values.claim_for(&other.values),
            self.operands.claim_for(&other.operands),
            self.successors.claim_for(&other.successors),
            self.properties.claim_for(&other.properties),
            self.extras.claim_for(&other.extras),
            self.blocks.claim_for(&other.blocks),
            self.regions.claim_for(&other.regions),
        ]
        .map(Offset);
        let moved = Moved { stamps: self.stamps, ops, values, blocks, regions };
        self.journal.edits += 1;
        other.journal.edits += 1;
        self.stamps.skip(other.stamps.taken);
        let restamp = |stamp: &mut Option<_>| *stamp = stamp.map(|stamp| moved.stamp(stamp));

        self.ops.absorb(ops.0, &mut other.ops, |op| {
            restamp(&mut op.stamp);
            ops.links(&mut op.links, blocks);
            operands.span(&mut op.operands);
            values.span(&mut op.results);
            properties.link(&mut op.properties);
            extras.link(&mut op.extra);
        });
        self.locations.absorb(ops.0, &mut other.locations, |_| {});
        self.properties.absorb(properties.0, &mut other.properties, |_| {});
        self.values.absorb(values.0, &mut other.values, |value| {
            restamp(&mut value.stamp);
            operands.link(&mut value.first_use);
            (if value.position & ARGUMENT == 0 { ops } else { blocks }).link(&mut value.owner);
        });
        self.operands
            .absorb(operands.0, &mut other.operands, |data| operands.use_data(data, values, ops));
        self.successors.absorb(successors.0, &mut other.successors, |data| {
            successors.use_data(data, blocks, ops)
        });
        self.extras.absorb(extras.0, &mut other.extras, |extra| {
            successors.span(&mut extra.successors);
            extra.regions.iter_mut().for_each(|region| *region = moved.region(*region));
        });
        self.blocks.absorb(blocks.0, &mut other.blocks, |block| {
            restamp(&mut block.stamp);
            blocks.links(&mut block.links, regions);
            ops.ends(&mut block.ops);
            successors.link(&mut block.first_use);
            block.arguments.iter_mut().for_each(|(value, _)| values.link(value));
        });
        self.regions.absorb(regions.0, &mut other.regions, |region| {
            restamp(&mut region.stamp);
            ops.link(&mut region.parent);
            blocks.ends(&mut region.blocks);
        });
        other.stamps = Stamps::new();
        moved
    }
}

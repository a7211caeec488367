//! The order of ops in blocks and of blocks in regions.

use super::arenas::{Ends, Links, NONE, link, linked};
use super::{Block, Change, InsertPoint, Ir, Op, Region, Value};

/// The gap that appending leaves between order numbers.
const STRIDE: u64 = 1 << 24;

/// Writes the two operations of a doubly linked list of `$items` owned by `$owners`.
macro_rules! linked_list {
    ($link:ident, $unlink:ident, $items:ident, $owners:ident.$ends:ident) => {
        #[inline]
        fn $link(&mut self, item: u32, parent: u32, next: u32) {
            let ends = &mut self.$owners[parent].$ends;
            let before_next =
                if next == NONE { &mut ends.last } else { &mut self.$items[next].links.previous };
            let previous = std::mem::replace(before_next, item);
            *(if previous == NONE {
                &mut ends.first
            } else {
                &mut self.$items[previous].links.next
            }) = item;
            self.$items[item].links = Links { parent, previous, next };
        }

        #[inline]
        pub(super) fn $unlink(&mut self, item: u32) {
            let Links { parent, previous, next } =
                std::mem::replace(&mut self.$items[item].links, Links::DETACHED);
            if parent != NONE {
                let Ends { first, last } = &mut self.$owners[parent].$ends;
                *(if previous == NONE { first } else { &mut self.$items[previous].links.next }) =
                    next;
                *(if next == NONE { last } else { &mut self.$items[next].links.previous }) =
                    previous;
            }
        }
    };
}

impl Ir<'_> {
    linked_list!(link_op, unlink_op, ops, blocks.ops);
    linked_list!(link_block, unlink_block, blocks, regions.blocks);

    /// Numbers a newly linked op. When there is no gap, it spreads out the shortest following run
    /// of `n` ops that spans more than `n * n` numbers, which keeps insertion cheap in any pattern.
    #[inline(never)]
    fn assign_order(&mut self, op: u32) {
        let Links { previous, mut next, .. } = self.ops[op].links;
        let low = link(previous).map_or(0, |previous| self.ops[previous].order);
        let mut count = 2u64;
        let step = loop {
            match link(next).map(|next| &self.ops[next]) {
                None => break STRIDE,
                Some(end) if end.order - low > count * count => break (end.order - low) / count,
                Some(end) => (next, count) = (end.links.next, count + 1),
            }
        };
        let mut current = op;
        for position in 1..count {
            self.ops[current].order = low + position * step;
            current = self.ops[current].links.next;
        }
    }

    /// The block of an insertion point, and the op that follows it.
    #[inline]
    #[track_caller]
    pub(super) fn resolve(&self, point: InsertPoint) -> Option<(Block, u32)> {
        let block_of = |op: Op| {
            op.block(self).expect("an insertion point is next to an op that is in no block")
        };
        Some(match point {
            InsertPoint::Detached => return None,
            InsertPoint::Before(op) => (block_of(op), op.index),
            InsertPoint::After(op) => (block_of(op), self.ops[op.index].links.next),
            InsertPoint::Start(block) => (block, self.block_data(block).ops.first),
            InsertPoint::End(block) => {
                self.block_data(block);
                (block, NONE)
            }
        })
    }

    /// [`resolve`](Self::resolve) as two indices, which stay in registers.
    #[inline(always)]
    #[track_caller]
    pub(super) fn resolve_to_links(&self, point: InsertPoint) -> (u32, u32) {
        match point {
            InsertPoint::End(block) if block.is_live(self) => (block.index, NONE),
            _ => self.resolve(point).map_or((NONE, NONE), |(block, next)| (block.index, next)),
        }
    }

    /// Makes an op the last of a block, and returns the links and the order that its record needs.
    #[inline(always)]
    pub(super) fn link_last(&mut self, op: u32, block: u32) -> (Links, u64) {
        let ends = &mut self.blocks[block].ops;
        let previous = std::mem::replace(&mut ends.last, op);
        let (link_to_op, order) = match link(previous).map(|previous| &mut self.ops[previous]) {
            Some(previous) => (&mut previous.links.next, previous.order),
            None => (&mut ends.first, 0),
        };
        *link_to_op = op;
        (Links { parent: block, previous, next: NONE }, order + STRIDE)
    }

    #[inline]
    pub(super) fn place(&mut self, op: Op, block: Block, next: u32) {
        if next == NONE {
            (self.ops[op.index].links, self.ops[op.index].order) =
                self.link_last(op.index, block.index);
        } else {
            self.link_op(op.index, block.index, next);
            self.assign_order(op.index);
        }
        self.record(|_| Change::Inserted(op));
    }

    /// Puts an op at `point`, taking it from any block that it is in.
    ///
    /// # Panics
    /// If the point is inside the op.
    #[track_caller]
    pub fn move_op(&mut self, op: impl Into<Op>, point: InsertPoint) {
        let op = op.into();
        self.op_data(op);
        let Some((block, next)) = self.resolve(point) else {
            let region = op.parent_region(self);
            self.unlink_op(op.index);
            return self.record_region_change(region.map_or(NONE, |region| region.index));
        };
        let into_itself = block.parent(self).is_some_and(|parent| op.contains(self, parent));
        assert!(!into_itself, "an op cannot be moved into itself");
        if next != op.index {
            self.unlink_op(op.index);
            self.place(op, block, next);
        }
    }

    /// Whether `block` is `outer` or is nested in it.
    fn is_within(&self, block: Block, outer: Block) -> bool {
        std::iter::successors(Some(block), |block| block.parent(self)?.block(self))
            .any(|block| block == outer)
    }

    /// Moves `first` and the ops after it to a place in another block.
    #[track_caller]
    fn move_tail(&mut self, first: Option<Op>, point: InsertPoint) {
        let (block, next) = self.resolve(point).expect("ops move to a place in a block");
        let source = first.and_then(|op| op.block(self));
        let inside = source.is_some_and(|source| self.is_within(block, source));
        assert!(!inside, "the ops of a block cannot be moved into that block");
        let mut current = first;
        while let Some(op) = current {
            current = op.next(self);
            self.unlink_op(op.index);
            self.place(op, block, next);
        }
    }

    #[inline]
    pub(super) fn record_region_change(&mut self, region: u32) {
        match self.regions.get(region).and_then(|region| self.op_at(region.parent)) {
            Some(op) => self.record(|_| Change::Modified(op)),
            None => self.journal.edits += 1,
        }
    }

    /// Puts a block into `region` before the block `before`, or last, taking it from any region
    /// that it is in.
    #[track_caller]
    pub fn move_block(&mut self, block: Block, region: Region, before: Option<Block>) {
        assert!(
            before.is_none_or(|before| before.region(self) == Some(region)),
            "`before` is not in `region`"
        );
        if !block.is_empty(self) && block.region(self) != Some(region) {
            let target = region.parent(self).and_then(|parent| parent.block(self));
            assert!(
                !target.is_some_and(|target| self.is_within(target, block)),
                "a block cannot be moved into itself"
            );
        }
        self.region_data(region);
        if before != Some(block) {
            self.record_region_change(self.blocks[block.index].links.parent);
            self.unlink_block(block.index);
            self.link_block(block.index, region.index, before.map_or(NONE, |before| before.index));
            self.record_region_change(region.index);
        }
    }

    /// Moves all blocks of `source` into `target`, before the block `before` or last.
    #[track_caller]
    pub fn move_blocks(&mut self, source: Region, target: Region, before: Option<Block>) {
        assert!(source != target, "a region cannot be moved into itself");
        while let Some(block) = source.entry(self) {
            self.move_block(block, target, before);
        }
    }

    /// Moves the ops from `point` on to a new block after their own, and returns it.
    #[track_caller]
    pub fn split_block(&mut self, point: InsertPoint) -> Block {
        let (block, first) = self.resolve(point).expect("a block is split at a place in it");
        let rest = self.new_block([]);
        if let Some(region) = block.region(self) {
            self.move_block(rest, region, block.next(self));
        }
        self.move_tail(self.op_at(first), InsertPoint::End(rest));
        rest
    }

    /// Moves the ops of `block` to `point`, with `arguments` in place of its own, and erases it.
    ///
    /// # Panics
    /// If something branches to the block, or the number of arguments is wrong.
    #[track_caller]
    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        assert!(!block.has_uses(self), "a block cannot be inlined while something branches to it");
        assert_eq!(
            block.arguments(self).len(),
            arguments.len(),
            "each argument of the block needs a replacement"
        );
        self.check_live(arguments, &[]);
        self.move_tail(block.first_op(self), point);
        for (index, &replacement) in arguments.iter().enumerate() {
            self.replace_uses(block.argument(self, index), replacement);
        }
        self.erase_block(block);
    }

    /// Appends the ops of `source` to `target`: see [`inline_block`](Self::inline_block).
    #[track_caller]
    pub fn merge_blocks(&mut self, source: Block, target: Block, arguments: &[Value]) {
        self.inline_block(source, InsertPoint::End(target), arguments);
    }

    /// The point before whatever now follows `point`, so that ops inserted there stay in order.
    #[inline]
    #[track_caller]
    pub(super) fn anchored(&self, point: InsertPoint) -> InsertPoint {
        match self.resolve(point) {
            None => InsertPoint::Detached,
            Some((block, NONE)) => InsertPoint::End(block),
            Some((_, next)) => InsertPoint::Before(linked(self.op_at(next))),
        }
    }
}

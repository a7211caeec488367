//! Use lists: setting operands and successors, and replacing uses.

use super::arenas::{NONE, Pool, Span, UseData, link, linked};
use super::{Block, Change, Ir, Op, Use, Value};

/// The slot and owner of each use in the list that starts at `first`.
#[inline]
pub(super) fn chain(pool: &Pool<UseData>, first: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    std::iter::successors(link(first), |&slot| link(pool[slot].next))
        .map(|slot| (slot, pool[slot].owner))
}

#[inline(always)]
fn push_front(pool: &mut Pool<UseData>, first: &mut u32, slot: u32, target: u32, owner: u32) {
    let next = std::mem::replace(first, slot);
    pool.put(slot, UseData { target, owner, previous: NONE, next });
    if next != NONE {
        pool[next].previous = slot;
    }
}

#[inline]
fn remove(pool: &mut Pool<UseData>, first: &mut u32, slot: u32) {
    let UseData { previous, next, .. } = pool[slot];
    *(if previous == NONE { first } else { &mut pool[previous].next }) = next;
    if next != NONE {
        pool[next].previous = previous;
    }
}

/// Undoes the latest [`remove`].
fn restore(pool: &mut Pool<UseData>, first: &mut u32, slot: u32) {
    let UseData { previous, next, .. } = pool[slot];
    *(if previous == NONE { first } else { &mut pool[previous].next }) = slot;
    if next != NONE {
        pool[next].previous = slot;
    }
}

/// Puts the list that starts at `moved` in front of that of `target`, in its order.
fn prepend(pool: &mut Pool<UseData>, first: &mut u32, moved: u32, target: u32) {
    let (mut last, mut next) = (None, moved);
    while let Some(slot) = link(next) {
        pool[slot].target = target;
        (last, next) = (Some(slot), pool[slot].next);
    }
    let Some(last) = last else { return };
    pool[last].next = std::mem::replace(first, moved);
    if let Some(older) = link(pool[last].next) {
        pool[older].previous = last;
    }
}

impl Ir<'_> {
    #[inline(always)]
    pub(super) fn new_operands(&mut self, owner: u32, values: &[Value]) -> Span {
        let span = self.operands.claim(values.len(), || UseData::UNUSED);
        for (slot, value) in (span.start..).zip(values) {
            let first = &mut self.values[value.index].first_use;
            push_front(&mut self.operands, first, slot, value.index, owner);
        }
        span
    }

    #[inline]
    fn link_operand(&mut self, slot: u32, value: u32) {
        let owner = self.operands[slot].owner;
        push_front(&mut self.operands, &mut self.values[value].first_use, slot, value, owner);
    }

    #[inline]
    fn unlink_operand(&mut self, slot: u32) {
        let value = self.operands[slot].target;
        remove(&mut self.operands, &mut self.values[value].first_use, slot);
        self.record(|ir| Change::Released(linked(ir.value_at(value))));
    }

    pub(super) fn new_successors(&mut self, owner: u32, blocks: &[Block]) -> Span {
        let span = self.successors.claim(blocks.len(), || UseData::UNUSED);
        span.range()
            .zip(blocks)
            .for_each(|(slot, block)| self.link_successor(slot, block.index, owner));
        span
    }

    fn link_successor(&mut self, slot: u32, block: u32, owner: u32) {
        push_front(&mut self.successors, &mut self.blocks[block].first_use, slot, block, owner);
    }

    fn unlink_successor(&mut self, slot: u32) {
        let block = self.successors[slot].target;
        remove(&mut self.successors, &mut self.blocks[block].first_use, slot);
    }

    #[inline]
    fn successors_of(&self, op: u32) -> Span {
        self.extras.get(self.ops[op].extra).map_or_else(Span::default, |extra| extra.successors)
    }

    /// Takes an op's operands and successors out of the use lists. The op itself still has them.
    #[inline]
    pub(super) fn hide_uses(&mut self, op: u32) {
        for slot in self.ops[op].operands.range() {
            let value = self.operands[slot].target;
            remove(&mut self.operands, &mut self.values[value].first_use, slot);
        }
        self.successors_of(op).range().for_each(|slot| self.unlink_successor(slot));
    }

    /// Undoes the latest [`hide_uses`](Self::hide_uses).
    pub(super) fn restore_uses(&mut self, op: u32) {
        for slot in self.ops[op].operands.range().rev() {
            let value = self.operands[slot].target;
            restore(&mut self.operands, &mut self.values[value].first_use, slot);
        }
        for slot in self.successors_of(op).range().rev() {
            let block = self.successors[slot].target;
            restore(&mut self.successors, &mut self.blocks[block].first_use, slot);
        }
    }

    /// Reports that the operands of an op have lost a use.
    #[inline]
    pub(super) fn record_released(&mut self, op: u32) {
        for slot in self.ops[op].operands.range() {
            self.record(|ir| Change::Released(linked(ir.value_at(ir.operands[slot].target))));
        }
    }

    /// Checks every id before anything is changed, so that a panic leaves the IR whole.
    #[inline(always)]
    #[track_caller]
    pub(super) fn check_live(&self, values: &[Value], blocks: &[Block]) {
        for &value in values {
            self.value_data(value);
        }
        for &block in blocks {
            self.block_data(block);
        }
    }

    /// Sets one operand.
    #[inline]
    #[track_caller]
    pub fn set_operand(&mut self, op: impl Into<Op>, index: usize, value: Value) {
        let op: Op = op.into();
        self.check_live(&[value], &[]);
        if op.operand(self, index) != value {
            let slot = self.ops[op.index].operands.start + index as u32;
            self.unlink_operand(slot);
            self.link_operand(slot, value.index);
            self.record(|_| Change::Modified(op));
        }
    }

    /// Sets all operands. The generated setters also keep an op's segment sizes right.
    #[track_caller]
    pub fn set_operands(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op: Op = op.into();
        self.check_live(values, &[]);
        if !op.operands(self).eq(values.iter().copied()) {
            let old = self.ops[op.index].operands;
            old.range().for_each(|slot| self.unlink_operand(slot));
            self.operands.release(old);
            self.ops[op.index].operands = self.new_operands(op.index, values);
            self.record(|_| Change::Modified(op));
        }
    }

    /// Sets one successor.
    #[track_caller]
    pub fn set_successor(&mut self, op: impl Into<Op>, index: usize, block: Block) {
        let op: Op = op.into();
        self.check_live(&[], &[block]);
        if op.successor(self, index) != block {
            let slot = op.successor_span(self).start + index as u32;
            self.unlink_successor(slot);
            self.link_successor(slot, block.index, op.index);
            self.record(|_| Change::Modified(op));
        }
    }

    /// Sets all successors.
    #[track_caller]
    pub fn set_successors(&mut self, op: impl Into<Op>, blocks: &[Block]) {
        let op: Op = op.into();
        self.check_live(&[], blocks);
        if !op.successors(self).eq(blocks.iter().copied()) {
            let old = self.successors_of(op.index);
            old.range().for_each(|slot| self.unlink_successor(slot));
            self.successors.release(old);
            let span = self.new_successors(op.index, blocks);
            self.extra_mut(op).successors = span;
            self.record(|_| Change::Modified(op));
        }
    }

    /// Makes every use of `old` a use of `new`.
    #[inline]
    #[track_caller]
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.check_live(&[old, new], &[]);
        if old == new || self.values[old.index].first_use == NONE {
            return;
        }
        // The whole list goes, so no use needs taking out of it, and no user is read.
        let mut next = std::mem::replace(&mut self.values[old.index].first_use, NONE);
        let mut first = self.values[new.index].first_use;
        while let Some(slot) = link(next) {
            next = self.operands[slot].next;
            let owner = self.operands[slot].owner;
            push_front(&mut self.operands, &mut first, slot, new.index, owner);
            self.record(|ir| Change::Modified(linked(ir.op_at(owner))));
        }
        self.values[new.index].first_use = first;
        self.record(|_| Change::Released(old));
    }

    /// Makes the uses of `old` the newest of `new`, as if they had been made in turn just now.
    /// Nothing is recorded.
    pub(crate) fn hand_over_uses(&mut self, old: Value, new: Value) {
        let moved = std::mem::replace(&mut self.value_data_mut(old).first_use, NONE);
        prepend(&mut self.operands, &mut self.values[new.index].first_use, moved, new.index);
    }

    /// [`hand_over_uses`](Self::hand_over_uses) for the branches to a block.
    pub(crate) fn hand_over_block_uses(&mut self, old: Block, new: Block) {
        let moved = std::mem::replace(&mut self.block_data_mut(old).first_use, NONE);
        prepend(&mut self.successors, &mut self.blocks[new.index].first_use, moved, new.index);
    }

    /// Makes the uses of `old` that `select` picks uses of `new`.
    #[inline]
    #[track_caller]
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut select: impl FnMut(&Self, Use) -> bool,
    ) {
        self.check_live(&[old, new], &[]);
        let mut next = if old == new { NONE } else { self.values[old.index].first_use };
        let mut released = false;
        while let Some(slot) = link(next) {
            next = self.operands[slot].next;
            let owner = self.operands[slot].owner;
            let op = linked(self.op_at(owner));
            if select(self, Use { op, index: (slot - self.ops[owner].operands.start) as usize }) {
                remove(&mut self.operands, &mut self.values[old.index].first_use, slot);
                self.link_operand(slot, new.index);
                self.record(|_| Change::Modified(op));
                released = true;
            }
        }
        if released {
            self.record(|_| Change::Released(old));
        }
    }

    /// Makes every branch to `old` a branch to `new`.
    #[track_caller]
    pub fn replace_block_uses(&mut self, old: Block, new: Block) {
        for edge in old.uses(self).collect::<Vec<_>>() {
            self.set_successor(edge.op, edge.index, new);
        }
    }
}

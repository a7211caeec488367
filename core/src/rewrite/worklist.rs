//! The ops that a rewrite driver has yet to look at.

use crate::ir::{Ir, Op, OpSet};

/// A stack in which no op is twice.
#[derive(Default)]
pub(crate) struct Worklist {
    ops: Vec<Op>,
    /// These wait until the others are done, so that a large op is not looked at again after each
    /// change in it.
    deferred: Vec<Op>,
    members: OpSet,
}

impl Worklist {
    /// How many ops are not deferred.
    pub(crate) fn len(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub(crate) fn contains(&self, op: Op) -> bool {
        self.members.contains(op)
    }

    #[inline]
    pub(crate) fn push(&mut self, op: Op) {
        if self.members.insert(op) {
            self.ops.push(op);
        }
    }

    #[inline]
    pub(crate) fn defer(&mut self, op: Op) {
        if self.members.insert(op) {
            self.deferred.push(op);
        }
    }

    /// Starts anew with these ops, the last on top.
    pub(crate) fn refill(&mut self, ops: Vec<Op>) {
        self.deferred.drain(..).chain(self.ops.drain(..)).for_each(|op| self.members.remove(op));
        ops.iter().for_each(|&op| _ = self.members.insert(op));
        self.ops = ops;
    }

    /// Makes the ops that were pushed after the first `len` come out in the order that they went in.
    pub(crate) fn reverse_from(&mut self, len: usize) {
        self.ops[len..].reverse();
    }

    /// The next op that has not been erased.
    #[inline]
    pub(crate) fn pop(&mut self, ir: &Ir<'_>) -> Option<Op> {
        loop {
            let op = self.ops.pop().or_else(|| self.deferred.pop())?;
            self.members.remove(op);
            if op.is_live(ir) {
                return Some(op);
            }
        }
    }
}

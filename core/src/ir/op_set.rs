//! A set of ops that costs as much as it holds, however large the `Ir` is.

use super::Op;
use crate::sparse_map::SparseVec;

/// By index, the stamp of the member: an erased op's index may be used again.
#[derive(Default)]
pub(crate) struct OpSet(SparseVec<u32>);

impl OpSet {
    #[inline]
    pub(crate) fn contains(&self, op: Op) -> bool {
        self.0.get(op.index()) == op.stamp.get()
    }

    /// Returns whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, op: Op) -> bool {
        self.0.replace(op.index(), op.stamp.get()) != op.stamp.get()
    }

    #[inline]
    pub(crate) fn remove(&mut self, op: Op) {
        if self.contains(op) {
            self.0.replace(op.index(), 0);
        }
    }
}

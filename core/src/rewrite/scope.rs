//! The part of the IR that a rewrite driver works on.

use crate::ir::{Descendants, Ir, Op, OpSet, Region};

/// An op and all that it holds, but for the contents of some isolated ops.
pub(super) struct Scope {
    pub(super) root: Op,
    /// Isolated symbols inside which nothing is left to do.
    pub(super) settled: OpSet,
}

/// The ops of a [`Scope`] in pre-order, from its root on.
pub(super) struct ScopeOps<'a, 'c> {
    scope: &'a Scope,
    ops: Descendants<'a, 'c>,
}

impl Scope {
    pub(super) fn new(root: Op) -> Self {
        Self { root, settled: OpSet::default() }
    }

    pub(super) fn ops<'a, 'c>(&'a self, ir: &'a Ir<'c>) -> ScopeOps<'a, 'c> {
        ScopeOps { scope: self, ops: self.root.descendants(ir) }
    }

    /// The regions of an op that are in the scope.
    #[inline]
    pub(super) fn regions<'a>(&self, ir: &'a Ir<'_>, op: Op) -> &'a [Region] {
        if self.settled.contains(op) { &[] } else { op.regions(ir) }
    }

    /// The regions with several blocks, outer ones first.
    pub(super) fn branching_regions(&self, ir: &Ir<'_>) -> Vec<Region> {
        let regions = self.ops(ir).flat_map(|op| self.regions(ir, op)).copied();
        regions.filter(|region| region.entry(ir) != region.last_block(ir)).collect()
    }
}

impl ScopeOps<'_, '_> {
    /// Leaves out what the op last returned holds.
    pub(super) fn skip_nested(&mut self) {
        self.ops.skip_nested();
    }
}

impl Iterator for ScopeOps<'_, '_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let op = self.ops.next()?;
        if self.scope.settled.contains(op) {
            self.skip_nested();
        }
        Some(op)
    }
}

//! Whether an op is sure to end. One that is not may neither be erased nor run where it would not have.

use super::{AnyLoopLike, AnyRegionBranch, LoopLike, RegionBranch, RegionTarget};
use crate::ir::{Ir, Op, Region};
use hashbrown::{HashMap, HashSet};

impl Op {
    /// Whether control may go round in the op's own regions forever: as a loop that is not known
    /// to end, or along branches between their blocks.
    #[inline]
    pub fn may_not_end(self, ir: &Ir<'_>) -> bool {
        let regions = self.regions(ir);
        !regions.is_empty()
            && (repeats_without_bound(ir, self) || regions.iter().any(|&body| has_cycle(ir, body)))
    }
}

fn repeats_without_bound(ir: &Ir<'_>, op: Op) -> bool {
    if let Some(op) = op.dyn_cast::<AnyLoopLike<'_>>(ir) {
        return !op.always_ends(ir);
    }
    let Some(op) = op.dyn_cast::<AnyRegionBranch<'_>>(ir) else { return false };
    let mut passed = HashSet::new();
    op.regions(ir).iter().any(|&region| {
        passed.insert(RegionTarget::Region(region));
        op.targets_after(ir, region).iter().any(|target| passed.contains(target))
    })
}

/// Whether some blocks are left when those without predecessors are taken away, again and again.
fn has_cycle(ir: &Ir<'_>, region: Region) -> bool {
    if region.entry(ir) == region.last_block(ir) {
        return false;
    }
    let mut waiting: HashMap<_, _> =
        region.blocks(ir).map(|block| (block, block.uses(ir).count())).collect();
    let mut ready: Vec<_> = region.blocks(ir).filter(|block| !block.has_uses(ir)).collect();
    while let Some(block) = ready.pop() {
        waiting.remove(&block);
        for next in block.successors(ir) {
            waiting.entry(next).and_modify(|edges| {
                *edges -= 1;
                ready.extend((*edges == 0).then_some(next));
            });
        }
    }
    !waiting.is_empty()
}

//! Removes what no path reaches and what no effect depends on.

use super::liveness::Liveness;
use super::scope::Scope;
use crate::interfaces::{AnyBranch, Branch};
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::sparse_map::SparseVec;

impl Ir<'_> {
    /// Erases unreachable blocks, dead block arguments and dead ops, cycles of them included,
    /// inside `root`. Returns whether it found any.
    pub fn simplify_regions(&mut self, root: impl Into<Op>) -> bool {
        let scope = &Scope::new(root.into());
        self.erase_unreachable_blocks(scope.root) | self.erase_dead_code(scope)
    }

    /// Erases the blocks inside `root` that no path leads to. Returns whether it found any.
    pub fn erase_unreachable_blocks(&mut self, root: impl Into<Op>) -> bool {
        let scope = &Scope::new(root.into());
        self.keep_ranked_blocks(scope, &mut Ranks::default())
    }

    /// [`erase_unreachable_blocks`](Self::erase_unreachable_blocks), which ranks the others.
    pub(super) fn keep_ranked_blocks(&mut self, scope: &Scope, ranks: &mut Ranks) -> bool {
        ranks.0.clear();
        let mut changed = false;
        for region in scope.branching_regions(self) {
            if !region.is_live(self) {
                continue;
            }
            ranks.number(self, region);
            let unreachable: Vec<Block> =
                region.blocks(self).filter(|&block| ranks.of(block).is_none()).collect();
            changed |= !unreachable.is_empty();
            self.erase_all(&[], &unreachable);
        }
        changed
    }

    pub(super) fn erase_dead_code(&mut self, scope: &Scope) -> bool {
        let live = Liveness::of(self, scope);
        let (mut dead_ops, mut branches, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        let has_dead_argument = |block: Block| {
            !block.is_entry(self) && block.arguments(self).any(|value| !live.has_value(value))
        };
        let mut ops = scope.ops(self);
        while let Some(op) = ops.next() {
            if !live.has_op(op) {
                dead_ops.push(op);
                ops.skip_nested();
                continue;
            }
            blocks.extend(
                scope
                    .regions(self, op)
                    .iter()
                    .flat_map(|region| region.blocks(self))
                    .filter(|&block| has_dead_argument(block)),
            );
            if op != scope.root && op.successors(self).len() > 0 {
                branches.push(op);
            }
        }
        if blocks.is_empty() {
            branches.clear();
        }
        let mut is_trimmed = SparseVec::default();
        blocks.iter().for_each(|block| _ = is_trimmed.replace(block.index(), true));
        branches
            .retain(|&branch| branch.successors(self).any(|block| is_trimmed.get(block.index())));
        for branch in branches {
            let branch = branch.cast::<AnyBranch<'_>>(self);
            let live_operands =
                |(operands, successor): (crate::ir::Values<'_, '_>, Block)| -> Vec<Value> {
                    operands
                        .zip(successor.arguments(self))
                        .filter(|(_, argument)| live.has_value(*argument))
                        .map(|pair| pair.0)
                        .collect()
                };
            let lists: Vec<_> = branch
                .successor_operands(self)
                .into_iter()
                .zip(branch.successors(self))
                .map(live_operands)
                .collect();
            branch
                .set_successor_operands(self, &lists.iter().map(Vec::as_slice).collect::<Vec<_>>());
        }
        self.erase_all(&dead_ops, &[]);
        for &block in &blocks {
            let arguments = block.arguments(self).to_vec();
            self.erase_arguments(block, |index| !live.has_value(arguments[index]));
        }
        !(dead_ops.is_empty() && blocks.is_empty())
    }
}

/// By block index, a reachable block and its place in post-order: only an edge that closes a cycle
/// leads to a rank that is not lower.
#[derive(Default)]
pub(super) struct Ranks(SparseVec<Option<(Block, u32)>>);

impl Ranks {
    fn of(&self, block: Block) -> Option<u32> {
        let (ranked, rank) = self.0.get(block.index())?;
        (ranked == block).then_some(rank)
    }

    fn number(&mut self, ir: &Ir<'_>, region: Region) {
        let (mut path, mut next, mut rank) = (Vec::new(), region.entry(ir), 0);
        loop {
            if let Some(block) = next {
                self.0.replace(block.index(), Some((block, 0)));
                path.push((block, block.successors(ir)));
            }
            let Some((block, successors)) = path.last_mut() else { return };
            next = successors.find(|&successor| self.of(successor).is_none());
            if next.is_none() {
                self.0.replace(block.index(), Some((*block, rank)));
                rank += 1;
                path.pop();
            }
        }
    }

    /// Whether `op` jumps back to a block that nothing else leads to: the way into the loop has gone
    /// since the blocks were ranked. Merging the two would make values depend on themselves.
    #[inline]
    pub(super) fn closes_dead_loop(&self, ir: &Ir<'_>, op: Op) -> bool {
        op.successors(ir).len() == 1 && {
            let target = op.successor(ir, 0);
            let ranks = op.block(ir).and_then(|block| self.of(block)).zip(self.of(target));
            ranks.is_some_and(|(from, to)| to >= from) && target.uses(ir).nth(1).is_none()
        }
    }
}

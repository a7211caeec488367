//! Where the dominance of a block ends.

use super::{Analyses, Analysis, display_blocks, list, regions_in};
use crate::ir::{Block, Dominance, Ir, Op};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use std::fmt::Display;

/// The dominance frontier of each reachable block inside an op: the blocks that it does not strictly
/// dominate, although it dominates one of their predecessors.
#[derive(Debug)]
pub struct DominanceFrontiers {
    root: Op,
    frontiers: HashMap<Block, SmallVec<[Block; 2]>>,
}

impl Analysis for DominanceFrontiers {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, analyses: &mut Analyses<'c>) -> Self {
        let dominance = analyses.get::<Dominance>(ir, root);
        let (trees, mut frontiers) = (&mut *dominance.trees(), HashMap::<_, SmallVec<_>>::new());
        for join in regions_in(ir, root).flat_map(|region| region.blocks(ir)) {
            for predecessor in join.predecessors(ir) {
                let top = trees.immediate_dominator(ir, join);
                let mut next = Some(predecessor).filter(|&it| trees.is_reachable(ir, it));
                while let Some(block) = next.filter(|_| next != top) {
                    let frontier = frontiers.entry(block).or_default();
                    // The walk from an earlier predecessor has been here, and so further up too.
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                    next = trees.immediate_dominator(ir, block);
                }
            }
        }
        Self { root, frontiers }
    }
}

impl DominanceFrontiers {
    /// The frontier of a block, in the order of the text.
    pub fn of(&self, block: Block) -> &[Block] {
        self.frontiers.get(&block).map_or(&[], |frontier| frontier)
    }

    /// The iterated frontier of some blocks: where different definitions in them can meet.
    pub fn iterated(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let (mut pending, mut seen, mut joins) =
            (Vec::from_iter(blocks), HashSet::new(), Vec::new());
        while let Some(block) = pending.pop() {
            for &join in self.of(block).iter().filter(|&&join| seen.insert(join)) {
                joins.push(join);
                pending.push(join);
            }
        }
        joins
    }

    /// Shows the frontier of each block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        display_blocks(ir, self.root, |f, block| {
            list(self.of(block).iter().map(|block| block.display(ir))).fmt(f)
        })
    }
}

//! The blocks of one region as a graph of numbers.

use crate::ir::{Block, Ir, Region};
use hashbrown::HashMap;
use smallvec::SmallVec;

pub(super) type Neighbors = SmallVec<[u32; 2]>;

/// The blocks are numbered in the order of the text.
pub(super) struct Cfg {
    pub(super) blocks: Vec<Block>,
    pub(super) successors: Vec<Neighbors>,
    pub(super) predecessors: Vec<Neighbors>,
}

impl Cfg {
    pub(super) fn of(ir: &Ir<'_>, region: Region) -> Self {
        let blocks: Vec<Block> = region.blocks(ir).collect();
        let numbers: HashMap<Block, u32> = blocks.iter().copied().zip(0..).collect();
        let successors_of = |block: &Block| block.successors(ir).map(|to| numbers[&to]).collect();
        let successors: Vec<Neighbors> = blocks.iter().map(successors_of).collect();
        let mut predecessors = vec![Neighbors::new(); blocks.len()];
        for (from, targets) in (0..).zip(&successors) {
            targets.iter().for_each(|&to| predecessors[to as usize].push(from));
        }
        Self { blocks, successors, predecessors }
    }
}

//! Which blocks every path to the end of a region goes through.

use super::cfg::Cfg;
use super::{Analyses, Analysis, display_blocks, regions_in};
use crate::ir::{Block, Ir, Op, TreePlace, dominator_tree};
use hashbrown::HashMap;
use std::fmt::Display;

/// Answers post-dominance queries about the blocks inside an op.
///
/// A region ends in each block without successors. Where no path leads to one of those, as in an
/// endless loop, the last such block in the text counts as an end too.
#[derive(Debug)]
pub struct PostDominance {
    root: Op,
    /// The blocks of regions that have several, with their immediate post-dominators.
    nodes: HashMap<Block, (Option<Block>, TreePlace)>,
}

impl Analysis for PostDominance {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, _: &mut Analyses<'c>) -> Self {
        let mut nodes = HashMap::new();
        for region in regions_in(ir, root).filter(|it| it.entry(ir) != it.last_block(ir)) {
            add_tree(&Cfg::of(ir, region), &mut nodes);
        }
        Self { root, nodes }
    }
}

/// Searches backwards from a node 0 that all ends lead to, and builds the dominator tree of that.
fn add_tree(cfg: &Cfg, nodes: &mut HashMap<Block, (Option<Block>, TreePlace)>) {
    let count = cfg.blocks.len();
    let (mut numbers, mut is_end) = (vec![0; count], vec![false; count]);
    let (mut order, mut parents) = (vec![usize::MAX], vec![0]);
    let exits = (0..count).filter(|&block| cfg.successors[block].is_empty());
    for end in exits.chain((0..count).rev()) {
        is_end[end] |= numbers[end] == 0;
        let mut pending = vec![(end, 0)];
        while let Some((block, parent)) = pending.pop() {
            if numbers[block] == 0 {
                numbers[block] = order.len() as u32;
                order.push(block);
                parents.push(parent);
                pending.extend(
                    cfg.predecessors[block].iter().map(|&it| (it as usize, numbers[block])),
                );
            }
        }
    }
    let tree = dominator_tree(&parents, |number| {
        let later = cfg.successors[order[number]].iter().map(|&block| numbers[block as usize]);
        later.chain(is_end[order[number]].then_some(0))
    });
    for (&block, &(parent, place)) in order.iter().zip(&tree).skip(1) {
        nodes.insert(cfg.blocks[block], (cfg.blocks.get(order[parent as usize]).copied(), place));
    }
}

impl PostDominance {
    /// The nearest other block that every path from `block` to the end goes through.
    pub fn immediate_post_dominator(&self, block: Block) -> Option<Block> {
        self.nodes.get(&block)?.0
    }

    /// Whether every path from `block` to the end goes through `later`. The block may be nested deeper.
    pub fn block_post_dominates(&self, ir: &Ir<'_>, later: Block, block: Block) -> bool {
        let mut around = std::iter::successors(Some(block), |block| block.parent(ir)?.block(ir));
        around.find(|block| block.region(ir) == later.region(ir)).is_some_and(|block| {
            let places = self.nodes.get(&later).zip(self.nodes.get(&block));
            block == later || places.is_some_and(|(later, block)| later.1.contains(block.1))
        })
    }

    /// Whether every path from `op` to the end goes through `later`. The op may be nested deeper,
    /// but not in `later`.
    pub fn op_post_dominates(&self, ir: &Ir<'_>, later: impl Into<Op>, op: impl Into<Op>) -> bool {
        let (later, op): (Op, Op) = (later.into(), op.into());
        let Some((home, block)) = later.block(ir).zip(op.block(ir)) else { return false };
        match op.ancestors(ir).find(|op| op.block(ir) == Some(home)) {
            Some(op) => op.is_before(ir, later),
            None => self.block_post_dominates(ir, home, block),
        }
    }

    /// Shows the immediate post-dominator of each block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        display_blocks(ir, self.root, |f, block| match self.immediate_post_dominator(block) {
            Some(later) => write!(f, "{}", later.display(ir)),
            None => f.write_str("the end"),
        })
    }
}

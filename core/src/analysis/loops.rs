//! Loops, whether they are ops or cycles of branches, and how they nest.

use super::{Analyses, Analysis, display_blocks, title};
use crate::interfaces::{AnyLoopLike, LoopLike};
use crate::ir::{Block, Dominance, DominatorTrees, Ir, Op, Region};
use hashbrown::HashMap;
use std::fmt::Display;
use std::ops::Range;

/// The loops inside an op: those that implement [`LoopLike`], and the natural loops among the blocks
/// of each region. A cycle that can be entered at two blocks is no natural loop.
#[derive(Debug)]
pub struct LoopNest {
    root: Op,
    /// In pre-order.
    loops: Vec<Loop>,
    innermost: HashMap<Block, usize>,
}

/// One loop of a [`LoopNest`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The block that each iteration starts in.
    pub header: Block,
    /// The op, unless it is a cycle of branches.
    pub op: Option<Op>,
    /// The blocks that branch back to the header.
    pub latches: Vec<Block>,
    /// 1 for a loop that is in no other.
    pub depth: usize,
    parent: Option<usize>,
    /// The places in the nest of it and of the loops inside it.
    span: Range<usize>,
}

impl Analysis for LoopNest {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, analyses: &mut Analyses<'c>) -> Self {
        let dominance = analyses.get::<Dominance>(ir, root);
        let mut nest = Self { root, loops: Vec::new(), innermost: HashMap::new() };
        for op in root.descendants(ir).filter(|op| !op.regions(ir).is_empty()) {
            let around = op.block(ir).and_then(|block| nest.innermost.get(&block).copied());
            let repeated =
                op.dyn_cast::<AnyLoopLike<'c>>(ir).map_or(&[][..], |it| it.loop_regions(ir));
            let header = repeated.iter().find_map(|region| region.entry(ir));
            let own = header.map(|header| nest.add(header, Some(op), Vec::new(), around));
            for region in op.regions(ir) {
                let around = if repeated.contains(region) { own } else { around };
                nest.add_region(ir, &mut dominance.trees(), *region, around);
            }
        }
        nest.put_in_pre_order();
        nest
    }
}

impl LoopNest {
    fn add(
        &mut self,
        header: Block,
        op: Option<Op>,
        latches: Vec<Block>,
        parent: Option<usize>,
    ) -> usize {
        self.loops.push(Loop { header, op, latches, depth: 0, parent, span: 0..0 });
        self.loops.len() - 1
    }

    /// Finds the natural loops, inner ones first, by going back from their latches.
    fn add_region(
        &mut self,
        ir: &Ir<'_>,
        trees: &mut DominatorTrees,
        region: Region,
        around: Option<usize>,
    ) {
        let first = self.loops.len();
        // For each loop of the region, one that holds it, or else itself.
        let mut holders: Vec<usize> = Vec::new();
        let has_branches = region.entry(ir) != region.last_block(ir);
        let order = if has_branches { trees.tree_order(ir, region).to_vec() } else { Vec::new() };
        for &header in order.iter().rev() {
            let is_latch = |&from: &Block| {
                trees.is_reachable(ir, from) && trees.block_dominates(ir, header, from)
            };
            let mut pending: Vec<Block> = header.predecessors(ir).filter(is_latch).collect();
            pending.sort_unstable();
            pending.dedup();
            if pending.is_empty() {
                continue;
            }
            let new = self.add(header, None, pending.clone(), around);
            holders.push(new);
            self.innermost.insert(header, new);
            while let Some(mut block) = pending.pop() {
                if let Some(known) = self.innermost.get(&block).copied() {
                    let inner = outermost(&mut holders, first, known);
                    if inner == new {
                        continue;
                    }
                    (holders[inner - first], self.loops[inner].parent) = (new, Some(new));
                    block = self.loops[inner].header;
                } else {
                    self.innermost.insert(block, new);
                }
                pending.extend(block.predecessors(ir).filter(|&from| trees.is_reachable(ir, from)));
            }
        }
        if let Some(around) = around {
            region.blocks(ir).for_each(|block| _ = self.innermost.entry(block).or_insert(around));
        }
    }

    fn put_in_pre_order(&mut self) {
        let count = self.loops.len();
        let mut children = vec![Vec::new(); count + 1];
        let mut by_age: Vec<usize> = (0..count).collect();
        by_age.sort_unstable_by_key(|&index| self.loops[index].header);
        by_age
            .iter()
            .for_each(|&index| children[self.loops[index].parent.unwrap_or(count)].push(index));
        let (mut places, mut sorted) = (vec![0; count], Vec::<Loop>::with_capacity(count));
        let mut pending: Vec<usize> = children[count].iter().rev().copied().collect();
        while let Some(index) = pending.pop() {
            let (place, parent) = (sorted.len(), self.loops[index].parent.map(|it| places[it]));
            let depth = 1 + parent.map_or(0, |parent: usize| sorted[parent].depth);
            places[index] = place;
            sorted.push(Loop {
                parent,
                depth,
                span: place..place + 1,
                ..self.loops[index].clone()
            });
            pending.extend(children[index].iter().rev());
        }
        for place in (0..count).rev() {
            if let Some(parent) = sorted[place].parent {
                sorted[parent].span.end = sorted[parent].span.end.max(sorted[place].span.end);
            }
        }
        self.innermost.values_mut().for_each(|index| *index = places[*index]);
        self.loops = sorted;
    }

    /// Every loop, each before those inside it.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The innermost loop around a block.
    pub fn innermost(&self, block: Block) -> Option<&Loop> {
        self.innermost.get(&block).map(|&index| &self.loops[index])
    }

    /// The loop directly around another.
    pub fn parent(&self, inner: &Loop) -> Option<&Loop> {
        inner.parent.map(|index| &self.loops[index])
    }

    /// Whether a block is in a loop, at any depth.
    pub fn contains(&self, outer: &Loop, block: Block) -> bool {
        self.innermost.get(&block).is_some_and(|index| outer.span.contains(index))
    }

    /// Shows the innermost loop of each block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a {
        display_blocks(ir, self.root, |f, block| match self.innermost(block) {
            Some(&Loop { op: Some(op), depth, .. }) => {
                write!(f, "in {}, at depth {depth}", title(ir, op))
            }
            Some(Loop { header, depth, .. }) => {
                write!(f, "in the loop of {}, at depth {depth}", header.display(ir))
            }
            None => f.write_str("in no loop"),
        })
    }
}

/// The outermost loop found so far around the loop `index`. Paths are halved on the way.
fn outermost(holders: &mut [usize], first: usize, mut index: usize) -> usize {
    while holders[index - first] != index {
        holders[index - first] = holders[holders[index - first] - first];
        index = holders[index - first];
    }
    index
}

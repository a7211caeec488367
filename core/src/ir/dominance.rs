//! Dominance, from dominator trees that are built a region at a time, on demand.

use super::{Block, Definition, Ir, Op, Region, TreePlace, Value, dominator_tree};
use crate::sparse_map::SparseVec;
use hashbrown::HashMap;
use parking_lot::{Mutex, MutexGuard};

/// Answers dominance queries. It holds for as long as no block or branch changes.
///
/// A pass gets a cached one with `cx.analysis::<Dominance>(op)`.
#[derive(Debug, Default)]
pub struct Dominance(Mutex<DominatorTrees>);

impl Dominance {
    /// Knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// For many queries in a row.
    pub(crate) fn trees(&self) -> MutexGuard<'_, DominatorTrees> {
        self.0.lock()
    }

    /// The reachable blocks of `region`, each before all those that it dominates.
    pub fn tree_order(&self, ir: &Ir<'_>, region: Region) -> Vec<Block> {
        self.trees().tree_order(ir, region).to_vec()
    }

    /// Whether a path leads to `block` from the entry of its region.
    pub fn is_reachable(&self, ir: &Ir<'_>, block: Block) -> bool {
        self.trees().is_reachable(ir, block)
    }

    /// The nearest other block that every path to `block` goes through.
    pub fn immediate_dominator(&self, ir: &Ir<'_>, block: Block) -> Option<Block> {
        self.trees().immediate_dominator(ir, block)
    }

    /// Whether every path to `block` goes through `dominator`. The block may be nested deeper.
    pub fn block_dominates(&self, ir: &Ir<'_>, dominator: Block, block: Block) -> bool {
        self.trees().block_dominates(ir, dominator, block)
    }

    /// Whether `first` always runs before `op`, which may be nested deeper but not in `first`.
    /// In a graph region, all ops count as doing so.
    pub fn op_dominates(&self, ir: &Ir<'_>, first: impl Into<Op>, op: impl Into<Op>) -> bool {
        self.trees().op_dominates(ir, first.into(), op.into())
    }

    /// Whether `op` can use `value`, isolation aside.
    pub fn value_dominates(&self, ir: &Ir<'_>, value: Value, op: impl Into<Op>) -> bool {
        self.trees().value_dominates(ir, value, op.into())
    }
}

/// A [`Dominance`] for one thread.
#[derive(Debug, Default)]
pub(crate) struct DominatorTrees {
    /// The reachable blocks of the regions seen so far.
    nodes: Nodes,
    /// Those blocks of each region in the pre-order of its dominator tree.
    orders: HashMap<Region, Vec<Block>>,
}

/// Those of a region are together, in depth-first pre-order.
#[derive(Debug, Default)]
struct Nodes {
    all: Vec<Node>,
    by_block_index: SparseVec<u32>,
}

impl Nodes {
    #[inline]
    fn index_of(&self, block: Block) -> Option<usize> {
        let index = self.by_block_index.get(block.index()) as usize;
        (self.all.get(index)?.block == block).then_some(index)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    block: Block,
    parent: Option<Block>,
    place: TreePlace,
}

impl DominatorTrees {
    pub(crate) fn tree_order(&mut self, ir: &Ir<'_>, region: Region) -> &[Block] {
        self.orders.entry(region).or_insert_with(|| build_tree(ir, region, &mut self.nodes))
    }

    #[inline]
    fn node(&mut self, ir: &Ir<'_>, block: Block) -> Option<Node> {
        let index = self.nodes.index_of(block).or_else(|| {
            self.tree_order(ir, block.region(ir)?);
            self.nodes.index_of(block)
        });
        index.map(|index| self.nodes.all[index])
    }

    pub(crate) fn is_reachable(&mut self, ir: &Ir<'_>, block: Block) -> bool {
        block.is_entry(ir) || self.node(ir, block).is_some()
    }

    pub(crate) fn immediate_dominator(&mut self, ir: &Ir<'_>, block: Block) -> Option<Block> {
        self.node(ir, block)?.parent
    }

    /// Whether every path to `block` goes through `dominator`, which is in the same region.
    /// Everything dominates an unreachable block.
    pub(super) fn dominates_in_region(
        &mut self,
        ir: &Ir<'_>,
        dominator: Block,
        block: Block,
    ) -> bool {
        if dominator == block || dominator.is_entry(ir) {
            return true;
        }
        let Some(node) = self.node(ir, block) else { return true };
        self.node(ir, dominator).is_some_and(|top| top.place.contains(node.place))
    }

    pub(crate) fn block_dominates(&mut self, ir: &Ir<'_>, dominator: Block, block: Block) -> bool {
        let mut around = std::iter::successors(Some(block), |block| block.parent(ir)?.block(ir));
        let level = around.find(|&block| {
            block == dominator || block.region(ir).is_some_and(|r| Some(r) == dominator.region(ir))
        });
        level.is_some_and(|block| self.dominates_in_region(ir, dominator, block))
    }

    pub(crate) fn op_dominates(&mut self, ir: &Ir<'_>, first: Op, op: Op) -> bool {
        let Some(block) = first.block(ir) else { return false };
        match op.ancestors(ir).find(|op| op.block(ir) == Some(block)) {
            Some(op) => {
                first.is_before(ir, op)
                    || block.region(ir).is_some_and(|region| region.is_graph(ir))
            }
            None => op.block(ir).is_some_and(|other| self.block_dominates(ir, block, other)),
        }
    }

    pub(crate) fn value_dominates(&mut self, ir: &Ir<'_>, value: Value, op: Op) -> bool {
        match value.definition(ir) {
            Definition::Result(first, _) => self.op_dominates(ir, first, op),
            Definition::Argument(block, _) => {
                op.block(ir).is_some_and(|other| self.block_dominates(ir, block, other))
            }
        }
    }
}

/// Adds a node for each reachable block. Returns the blocks in that order, which numbers them, and
/// the number of each one's parent.
fn depth_first(ir: &Ir<'_>, region: Region, nodes: &mut Nodes) -> (Vec<Block>, Vec<u32>) {
    let (first, mut blocks, mut parents) = (nodes.all.len(), Vec::new(), Vec::new());
    let mut pending: Vec<(Block, u32)> =
        region.entry(ir).map(|entry| (entry, 0)).into_iter().collect();
    while let Some((block, parent)) = pending.pop() {
        let (number, is_new) =
            (blocks.len() as u32, nodes.index_of(block).is_none_or(|at| at < first));
        if is_new && block.region(ir) == Some(region) {
            nodes.by_block_index.replace(block.index(), nodes.all.len() as u32);
            nodes.all.push(Node { block, parent: None, place: TreePlace::default() });
            blocks.push(block);
            parents.push(parent);
            pending.extend(block.successors(ir).rev().map(|successor| (successor, number)));
        }
    }
    (blocks, parents)
}

/// Returns the blocks in the tree's pre-order.
fn build_tree(ir: &Ir<'_>, region: Region, nodes: &mut Nodes) -> Vec<Block> {
    let (first, (blocks, parents)) = (nodes.all.len(), depth_first(ir, region, nodes));
    let number_of = |block| Some(nodes.index_of(block)?.checked_sub(first)? as u32);
    let tree = dominator_tree(&parents, |block| {
        let from_terminators = blocks[block].uses(ir).filter(|edge| edge.op.next(ir).is_none());
        from_terminators.filter_map(|edge| number_of(edge.op.block(ir)?))
    });
    let mut order = blocks.clone();
    for (number, (&block, (parent, place))) in blocks.iter().zip(tree).enumerate() {
        order[place.position as usize] = block;
        let parent = (number > 0).then(|| blocks[parent as usize]);
        nodes.all[first + number] = Node { block, parent, place };
    }
    order
}

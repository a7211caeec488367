//! The control flow of a frame as one graph, through all its regions.
//!
//! A node is a block, or the piece of one between ops with regions. Besides the real edges, such an
//! op has one to each of its regions and one to what follows it. So nothing in a region dominates
//! anything outside, and a value that leaves a region always goes through a join.

use super::Frame;
use super::dominators::{Dominators, Neighbors, Place};
use super::joins::{Join, Source, Target, tied_edges};
use crate::interfaces::{
    AnyRegionBranch, AnyRegionTerminator, RegionBranch, RegionEdge, RegionTarget, ReturnFinder,
};
use crate::ir::{Block, Ir, Op, Region};
use crate::op::traits::{RecursiveMemoryEffects, ReturnLike, Terminator};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

/// The innermost regions around a block that keep reads and writes of an outer slot in memory, by
/// their first nodes. None lies between a slot and an access if the two have the same.
#[derive(Clone, Copy, Default)]
pub(super) struct Barriers {
    pub(super) reads: u32,
    pub(super) writes: u32,
}

#[derive(Default)]
struct Pieces {
    /// The first node. The others follow.
    first: u32,
    /// The ops with regions. Each ends a node.
    nests: SmallVec<[Op; 2]>,
    barriers: Barriers,
    /// Whether the ops are in no order.
    is_graph: bool,
}

impl Pieces {
    fn node_of(&self, ir: &Ir<'_>, op: Op) -> u32 {
        self.first + self.nests.partition_point(|nest| nest.is_before(ir, op)) as u32
    }

    fn last(&self) -> u32 {
        self.first + self.nests.len() as u32
    }
}

pub(super) struct Flow<'c> {
    blocks: HashMap<Block, Pieces>,
    pub(super) tree: Dominators,
    pub(super) joins: Vec<Join<'c>>,
    /// The index of the join that each place is a target of.
    pub(super) join_at: HashMap<Place, usize>,
}

impl<'c> Flow<'c> {
    pub(super) fn of(ir: &Ir<'c>, frame: &Frame<'c>) -> Self {
        let mut graph = Graph { successors: vec![Neighbors::new()], ..Graph::default() };
        for (nest, block) in frame.nests.iter().filter_map(|&op| Some((op, op.block(ir)?))) {
            graph.blocks.entry(block).or_default().nests.push(nest);
        }
        for &region in frame.root.regions(ir) {
            graph.add_region(ir, region, 0);
        }
        let irregular = left_irregularly(ir, frame);
        frame.nests.iter().for_each(|&op| graph.add_nest(ir, op, irregular.contains(&op)));

        let Graph { blocks, successors, joins } = graph;
        let (tree, mut join_at) = (Dominators::new(&successors), HashMap::new());
        for (index, join) in joins.iter().enumerate() {
            join_at.extend(join.targets.iter().map(|&(node, _)| (tree.place(node), index)));
        }
        Self { blocks, tree, joins, join_at }
    }

    /// Where an op is, unless that is in a graph region.
    pub(super) fn locate(&self, ir: &Ir<'c>, op: Op) -> Option<(Place, Barriers)> {
        let pieces = self.blocks.get(&op.block(ir)?).filter(|pieces| !pieces.is_graph)?;
        Some((self.tree.place(pieces.node_of(ir, op)), pieces.barriers))
    }

    /// The place where the frame starts, to which control never comes back.
    pub(super) fn start(&self) -> Place {
        self.tree.place(1)
    }
}

#[derive(Default)]
struct Graph<'c> {
    blocks: HashMap<Block, Pieces>,
    successors: Vec<Neighbors>,
    joins: Vec<Join<'c>>,
}

impl<'c> Graph<'c> {
    /// Adds the nodes of a region, the edges between its blocks, and one from `from` to its entry.
    fn add_region(&mut self, ir: &Ir<'c>, region: Region, from: u32) {
        let (entry, is_graph) = (self.successors.len() as u32, region.is_graph(ir));
        for block in region.blocks(ir) {
            let pieces = self.blocks.entry(block).or_default();
            (pieces.first, pieces.is_graph) = (self.successors.len() as u32, is_graph);
            self.successors.resize(pieces.last() as usize + 1, Neighbors::new());
        }
        self.successors[from as usize].extend(region.entry(ir).map(|_| entry));
        for block in region.blocks(ir).skip(1) {
            let (node, mut join) = (self.blocks[&block].first, Join::default());
            for (edge, source) in block.uses(ir).filter_map(|it| Some((it, it.op.block(ir)?))) {
                let from = self.blocks[&source].last();
                self.successors[from as usize].push(node);
                join.sources.push((from, Source::Edge(edge)));
            }
            if join.sources.len() > 1 {
                join.targets.push((node, Target::Arguments(block)));
                self.joins.push(join);
            }
        }
    }

    fn add_nest(&mut self, ir: &Ir<'c>, op: Op, is_irregular: bool) {
        let Some(around) = op.block(ir).map(|block| &self.blocks[&block]) else { return };
        let (node, outer, is_in_graph) = (around.node_of(ir, op), around.barriers, around.is_graph);
        self.successors[node as usize].push(node + 1);
        op.regions(ir).iter().for_each(|&region| self.add_region(ir, region, node));

        let branch = op.dyn_cast::<AnyRegionBranch<'c>>(ir);
        // Any other op may run its regions later, as a closure does.
        let runs_in_place = branch.is_some() || op.has_trait::<RecursiveMemoryEffects>(ir);
        let joins = branch.filter(|_| !is_irregular).and_then(|op| self.joins_of(ir, op, node));
        for region in op.regions(ir) {
            let Some(own) = region.entry(ir).map(|entry| self.blocks[&entry].first) else {
                continue;
            };
            let barriers = Barriers {
                reads: if runs_in_place && !is_in_graph { outer.reads } else { own },
                writes: if joins.is_some() { outer.writes } else { own },
            };
            for block in region.blocks(ir) {
                self.blocks.entry(block).or_default().barriers = barriers;
            }
        }
        self.joins.extend(joins.into_iter().flatten());
    }

    /// Adds the edges of the op that ends `node` and returns its joins, if all can bring more values.
    fn joins_of(
        &mut self,
        ir: &Ir<'c>,
        op: AnyRegionBranch<'c>,
        node: u32,
    ) -> Option<Vec<Join<'c>>> {
        let mut nodes = vec![node + 1];
        let mut numbers = HashMap::<_, _>::from([(RegionTarget::Exit, 0)]);
        let mut empty = Vec::new();
        for &region in op.regions(ir) {
            let Some(entry) = region.entry(ir) else {
                empty.push(region);
                continue;
            };
            numbers.insert(RegionTarget::Region(region), nodes.len());
            nodes.push(self.blocks[&entry].first);
        }
        let mut edges = op.edges(ir);
        edges.iter().all(|edge| numbers.contains_key(&edge.target)).then_some(())?;
        // A way past the regions that stands for an empty one can become a way through it.
        let is_bypass = |edge: &RegionEdge| edge.source == *op && edge.target == RegionTarget::Exit;
        let fills = op.runs_one_region_once(ir)
            && op.entry_operands(ir).is_empty()
            && edges.iter().filter(|edge| is_bypass(edge)).count() == empty.len();
        edges.retain(|edge| !(fills && is_bypass(edge)));

        let (mut joins, mut arcs) = (Vec::new(), Vec::new());
        for group in tied_edges(&edges, nodes.len(), |target| numbers[&target]) {
            // What only the op itself leads to sees the values around the op.
            if group.iter().all(|edge| edge.source == *op) {
                continue;
            }
            let (mut join, mut seen) = (Join::default(), HashSet::new());
            for same in group.chunk_by(|a, b| a.source == b.source) {
                let RegionEdge { source, operands, .. } = same[0];
                let from =
                    if *source == *op { node } else { self.blocks[&source.block(ir)?].last() };
                join.sources.push((from, Source::passing(ir, *source, operands)?));
                for edge in same {
                    let to = nodes[numbers[&edge.target]];
                    arcs.push((from, to));
                    if seen.insert(to) {
                        join.targets.push((to, Target::of(ir, op, edge.target)?));
                    }
                }
            }
            for &region in empty.iter().filter(|_| fills && seen.contains(&nodes[0])) {
                join.sources.push((node, Source::filling(ir, *op, region)?));
            }
            joins.push(join);
        }
        arcs.into_iter().for_each(|(from, to)| self.successors[from as usize].push(to));
        Some(joins)
    }
}

/// The ops with regions that control may leave by a way that no interface describes.
fn left_irregularly<'c>(ir: &Ir<'c>, frame: &Frame<'c>) -> HashSet<Op> {
    let (mut found, mut finder) = (HashSet::new(), ReturnFinder::default());
    let mut climbed = HashSet::new();
    for &op in &frame.nests {
        let is_branch = op.isa::<AnyRegionBranch<'c>>(ir);
        let implicit = op.name(ir).traits().iter().find_map(|it| it.implicit_terminator);
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        for last in blocks.filter_map(|block| block.last_op(ir)) {
            let is_described = last.successors(ir).len() > 0
                || last.has_trait::<ReturnLike>(ir)
                || last.isa::<AnyRegionTerminator<'c>>(ir)
                || last.is_dead_end(ir);
            let is_unknown = is_branch && !is_described;
            // Such a terminator may be a `break`, which leaves the ops further out too.
            let may_go_further = is_unknown
                && last.has_trait::<Terminator>(ir)
                && implicit.is_none_or(|name| name(ir.context()) != last.name(ir));
            if may_go_further || finder.may_return_from(ir, last).is_some() {
                found.extend(op.ancestors(ir).take_while(|&outer| climbed.insert(outer)));
            } else if is_unknown {
                found.insert(op);
            }
        }
    }
    found
}

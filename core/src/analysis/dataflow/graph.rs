//! How control and values flow inside an op: along branches, through regions, and into calls.

use super::solver::Adjacency;
use crate::interfaces::RegionTarget;
use crate::ir::{Block, Op, Use, Value};
use crate::sparse_map::SparseVec;
use hashbrown::HashMap;
use std::ops::Range;

/// The number of a value, or of a result of a callable.
pub(crate) type Node = u32;

/// The node that stands for whatever the graph cannot see.
pub(crate) const UNKNOWN: Node = 0;

/// Control comes from outside to this segment, and leaves for the other.
pub(super) const OUTSIDE_BEFORE: u32 = 0;
pub(super) const OUTSIDE_AFTER: u32 = 1;

/// The flow of control and values inside an op, on which the dataflow analyses run.
///
/// A call is followed into a callee that is inside the op. The arguments of a callee come only from
/// its calls if all of those are known. The regions of an op that does not say how it runs them may
/// run any number of times, in any order, with any arguments.
#[derive(Debug)]
pub struct FlowGraph {
    pub(super) root: Op,
    /// The ops inside the root, in pre-order.
    pub(super) steps: Vec<Step>,
    /// Each is a run of ops of one block, of which only the last can pass control elsewhere. Those
    /// without ops are where the returns of a callable, or the regions of an op, meet.
    pub(super) segments: u32,
    pub(super) edges: Vec<Edge>,
    pub(crate) transfers: Vec<Transfer>,
    /// By node. A result of a callable has none.
    pub(crate) values: Vec<Option<Value>>,
    /// The operands and outputs of the steps.
    pub(super) nodes: Vec<Node>,
    /// Values from outside the root, and those that a graph region may use before their definition.
    pub(super) inputs: Vec<Node>,
    pub(super) node_of: SparseVec<Node>,
    pub(super) step_of: SparseVec<u32>,
    pub(super) starts: SparseVec<u32>,
    /// For each callable, and each op that does not say how it runs its regions.
    pub(super) exits: HashMap<Op, Exit>,
    pub(super) steps_by_segment: Adjacency,
    pub(super) edges_by_source: Adjacency,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) segment: u32,
    pub(super) operands: Range<u32>,
    /// The results that the op computes itself, and then the arguments that it gives its regions.
    pub(super) outputs: Range<u32>,
    pub(super) own_results: u32,
    /// The edges that it opens.
    pub(super) edges: Range<u32>,
    /// Whether it is a call that is followed into its callee.
    pub(super) is_followed_call: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) from: u32,
    pub(super) to: u32,
    /// When the op that opens it does so. With none, it is open whenever `from` is reached.
    pub(super) choice: Option<Choice>,
    pub(super) transfers: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Always,
    Successor(Block),
    Target(RegionTarget),
}

/// A value that an edge passes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub(crate) from: Node,
    pub(crate) to: Node,
    /// The operand that holds it, if one does.
    pub(crate) operand: Option<Use>,
    pub(super) edge: u32,
}

/// The nodes of a step or the transfers of an edge.
pub(super) fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

impl FlowGraph {
    pub(super) fn empty(root: Op) -> Self {
        let (steps, edges, transfers, nodes, inputs) = Default::default();
        let (node_of, step_of, starts, exits, steps_by_segment, edges_by_source) =
            Default::default();
        let (segments, values) = (OUTSIDE_AFTER + 1, vec![None]);
        Self {
            root,
            steps,
            segments,
            edges,
            transfers,
            values,
            nodes,
            inputs,
            node_of,
            step_of,
            starts,
            exits,
            steps_by_segment,
            edges_by_source,
        }
    }

    /// The node of a value that is defined or used inside the root.
    pub(crate) fn node(&self, value: Value) -> Option<Node> {
        Some(self.node_of.get(value.index()))
            .filter(|&node| self.values[node as usize] == Some(value))
    }

    pub(super) fn step(&self, op: Op) -> Option<&Step> {
        self.steps.get(self.step_of.get(op.index()) as usize).filter(|step| step.op == op)
    }

    /// The first segment of a block inside the root.
    pub(super) fn start(&self, block: Block) -> Option<u32> {
        Some(self.starts.get(block.index())).filter(|&segment| segment != OUTSIDE_BEFORE)
    }

    pub(crate) fn is_inside(&self, op: Op) -> bool {
        self.step(op).is_some()
    }

    /// The nodes of the results of a callable.
    pub(crate) fn returned(&self, callable: Op) -> Range<Node> {
        self.exits.get(&callable).map_or(0..0, |exit| exit.results.clone())
    }

    /// Whether a call is followed into its callee.
    pub(crate) fn follows(&self, call: Op) -> bool {
        self.step(call).is_some_and(|step| step.is_followed_call)
    }

    /// The operands that edges pass on, sorted.
    pub(crate) fn passed_operands(&self, op: Op) -> Vec<usize> {
        let edges = self.step(op).map_or(&[][..], |step| part(&self.edges, &step.edges));
        let transfers = edges.iter().flat_map(|edge| part(&self.transfers, &edge.transfers));
        let mut indices: Vec<usize> = transfers.filter_map(|it| Some(it.operand?.index)).collect();
        indices.sort_unstable();
        indices
    }
}

/// Where the returns of a callable meet, and the nodes of its results.
#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub(super) segment: u32,
    pub(super) results: Range<Node>,
}

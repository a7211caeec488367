//! Building a [`FlowGraph`] in one walk, from the interfaces of the ops.

use super::graph::{Choice, Edge, Exit, OUTSIDE_AFTER, OUTSIDE_BEFORE, Step, Transfer};
use super::solver::Adjacency;
use super::{FlowGraph, Node, UNKNOWN};
use crate::analysis::{Analyses, Analysis, CallGraph, body_of};
use crate::interfaces::{
    AnyBranch, AnyCall, AnyCallable, AnyRegionBranch, Branch, Call, Callable, RegionBranch,
    RegionEdge, RegionTarget, ReturnFinder,
};
use crate::ir::{Block, Ir, Op, Region, Use, Value};
use crate::op::traits::ReturnLike;
use hashbrown::HashMap;
use std::ops::Range;

impl Analysis for FlowGraph {
    type Output<'c> = Self;

    fn compute<'c>(ir: &Ir<'c>, root: Op, analyses: &mut Analyses<'c>) -> Self {
        let (calls, graph) = (analyses.get::<CallGraph>(ir, root), Self::empty(root));
        let (after, region_edges, returns) = Default::default();
        let mut builder = Builder { ir, calls: &calls, graph, after, region_edges, returns };
        builder.build();
        builder.graph
    }
}

struct Builder<'a, 'c> {
    ir: &'a Ir<'c>,
    calls: &'a CallGraph,
    graph: FlowGraph,
    /// The segment that follows an op which ends its own.
    after: HashMap<Op, u32>,
    /// The edges of the terminators that the walk has yet to come to.
    region_edges: HashMap<Op, Vec<RegionEdge>>,
    returns: ReturnFinder<'c>,
}

impl<'c> Builder<'_, 'c> {
    fn build(&mut self) {
        let (ir, root) = (self.ir, self.graph.root);
        self.enter_from_outside(root);
        for op in root.descendants(ir).skip(1) {
            self.add_step(op);
        }
        let graph = &mut self.graph;
        let steps =
            graph.steps.iter().enumerate().map(|(index, step)| (step.segment, index as u32));
        graph.steps_by_segment = Adjacency::new(graph.segments as usize, steps);
        let edges = graph.edges.iter().enumerate().map(|(index, edge)| (edge.from, index as u32));
        graph.edges_by_source = Adjacency::new(graph.segments as usize, edges);
    }

    fn new_segment(&mut self) -> u32 {
        self.graph.segments += 1;
        self.graph.segments - 1
    }

    fn start(&mut self, block: Block) -> u32 {
        self.graph.start(block).unwrap_or_else(|| {
            let segment = self.new_segment();
            self.graph.starts.replace(block.index(), segment);
            segment
        })
    }

    fn after(&mut self, op: Op) -> u32 {
        self.after.get(&op).copied().unwrap_or_else(|| {
            let segment = self.new_segment();
            self.after.insert(op, segment);
            segment
        })
    }

    #[inline]
    fn node(&mut self, value: Value) -> Node {
        let node = self.graph.node_of.get_mut(value.index());
        if *node == UNKNOWN {
            *node = self.graph.values.len() as Node;
            self.graph.values.push(Some(value));
        }
        *node
    }

    fn exit(&mut self, op: Op) -> Exit {
        self.graph.exits.get(&op).cloned().unwrap_or_else(|| {
            let callable = op.dyn_cast::<AnyCallable<'c>>(self.ir);
            let first = self.graph.values.len();
            self.graph
                .values
                .resize(first + callable.map_or(0, |it| it.result_types(self.ir).len()), None);
            let results = first as Node..self.graph.values.len() as Node;
            let exit = Exit { segment: self.new_segment(), results };
            self.graph.exits.insert(op, exit.clone());
            exit
        })
    }

    fn add_edge(&mut self, from: u32, to: u32, choice: Option<Choice>) {
        let end = self.graph.transfers.len() as u32;
        self.graph.edges.push(Edge { from, to, choice, transfers: end..end });
    }

    /// Makes the latest edge pass a value.
    fn pass(&mut self, from: Node, to: Node, operand: Option<Use>) {
        let edge = self.graph.edges.len() - 1;
        self.graph.transfers.push(Transfer { from, to, operand, edge: edge as u32 });
        self.graph.edges[edge].transfers.end += 1;
    }

    /// Makes the latest edge pass some operands of `op`, or else unknown values.
    fn pass_operands(&mut self, op: Op, operands: Option<Range<usize>>, inputs: &[Value]) {
        let mut indices = operands.unwrap_or_default();
        for &input in inputs {
            let (to, index) = (self.node(input), indices.next());
            let from = index.map_or(UNKNOWN, |index| self.node(op.operand(self.ir, index)));
            self.pass(from, to, index.map(|index| Use { op, index }));
        }
    }

    fn enter_from_outside(&mut self, op: Op) {
        for entry in op.regions(self.ir).iter().filter_map(|region| region.entry(self.ir)) {
            let start = self.start(entry);
            self.add_edge(OUTSIDE_BEFORE, start, None);
            self.pass_operands(op, None, &entry.arguments(self.ir).to_vec());
        }
        let Exit { segment, results } = self.exit(op);
        self.add_edge(segment, OUTSIDE_AFTER, None);
        results.for_each(|result| self.pass(result, UNKNOWN, None));
    }

    fn add_step(&mut self, op: Op) {
        let ir = self.ir;
        let block = op.block(ir).expect("an op inside another is in a block");
        let segment = match op.previous(ir).and_then(|previous| self.graph.step(previous)) {
            Some(previous) if previous.edges.is_empty() => previous.segment,
            Some(previous) => self.after(previous.op),
            None => self.start(block),
        };
        let first_operand = self.graph.nodes.len() as u32;
        for value in op.operands(ir) {
            let is_new = self.graph.node(value).is_none();
            let node = self.node(value);
            self.graph.nodes.push(node);
            if is_new && self.comes_from_nowhere(value) {
                self.graph.inputs.push(node);
            }
        }
        let is_callable = !op.regions(ir).is_empty() && body_of(ir, op).is_some();
        if is_callable && !self.has_only_followed_calls(op) {
            self.enter_from_outside(op);
        }
        let (first_edge, first_transfer) = (self.graph.edges.len(), self.graph.transfers.len());
        let callee = self.followed_callee(op);
        let is_last = op.next(ir).is_none();
        let runs_regions = !is_callable && op.regions(ir).iter().any(|region| !region.is_empty(ir));
        let end = match callee {
            Some(callee) => self.add_call(op, callee, segment),
            None if runs_regions => self.add_regions(op, segment),
            None => segment,
        };
        // A value that an edge passes is no output of the op.
        let passed = &self.graph.transfers[first_transfer..];
        let mut passed: Vec<Node> = passed.iter().map(|transfer| transfer.to).collect();
        passed.extend(self.inputs_of_regions(op).into_iter().map(|input| self.node(input)));
        passed.sort_unstable();
        if is_last {
            self.add_exits(op, end);
        }

        let first_output = self.graph.nodes.len() as u32;
        let mut add_outputs = |values: &mut dyn Iterator<Item = Value>| {
            for value in values {
                let node = self.node(value);
                self.graph.nodes.extend(passed.binary_search(&node).is_err().then_some(node));
            }
            self.graph.nodes.len() as u32
        };
        let own_results = add_outputs(&mut op.results(ir)) - first_output;
        let regions = op.regions(ir).iter().filter(|_| runs_regions);
        let outputs = first_output..add_outputs(&mut regions.flat_map(|it| it.arguments(ir)));
        self.graph.step_of.replace(op.index(), self.graph.steps.len() as u32);
        self.graph.steps.push(Step {
            op,
            segment,
            operands: first_operand..first_output,
            outputs,
            own_results,
            edges: first_edge as u32..self.graph.edges.len() as u32,
            is_followed_call: callee.is_some(),
        });
    }

    /// Whether a value that is used before the walk has met its definition may never get a fact.
    fn comes_from_nowhere(&self, value: Value) -> bool {
        let ir = self.ir;
        let Some((region, holder)) = value.region(ir).and_then(|it| Some((it, it.parent(ir)?)))
        else {
            return true;
        };
        region.is_graph(ir) || holder != self.graph.root && self.graph.step(holder).is_none()
    }

    fn followed_callee(&self, op: Op) -> Option<Op> {
        let ir = self.ir;
        let call = op.dyn_cast::<AnyCall<'c>>(ir)?;
        let callee = self.calls.callee_of(op)?.cast::<AnyCallable<'c>>(ir);
        let (arguments, body) = (call.call_arguments(ir), callee.callable_region(ir)?);
        let is_plain =
            op.regions(ir).is_empty() && op.successors(ir).len() == 0 && op.next(ir).is_some();
        let fits = arguments.types().eq(body.arguments(ir).types())
            && op.results(ir).types().eq(callee.result_types(ir).iter().copied());
        let is_followed = is_plain && fits && arguments.operand_range(op).is_some();
        (is_followed && callee.is_transparent(ir)).then_some(*callee)
    }

    fn has_only_followed_calls(&self, callable: Op) -> bool {
        !self.calls.may_have_unknown_calls(callable)
            && self
                .calls
                .calls_to(callable)
                .iter()
                .all(|&call| self.followed_callee(call).is_some())
    }

    fn add_call(&mut self, call: Op, callee: Op, segment: u32) -> u32 {
        let ir = self.ir;
        let entry = body_of(ir, callee).and_then(|body| body.entry(ir)).expect("it has a body");
        let (start, exit, after) = (self.start(entry), self.exit(callee), self.after(call));
        let arguments = call.cast::<AnyCall<'c>>(ir).call_arguments(ir).operand_range(call);
        self.add_edge(segment, start, Some(Choice::Always));
        self.pass_operands(call, arguments, &entry.arguments(ir).to_vec());
        self.add_edge(exit.segment, after, Some(Choice::Always));
        for (returned, result) in exit.results.zip(call.results(ir)) {
            let result = self.node(result);
            self.pass(returned, result, None);
        }
        after
    }

    fn add_regions(&mut self, op: Op, segment: u32) -> u32 {
        let (ir, after) = (self.ir, self.after(op));
        let Some(branch) = op.dyn_cast::<AnyRegionBranch<'c>>(ir) else {
            let hub = self.exit(op).segment;
            self.add_edge(segment, hub, Some(Choice::Always));
            self.add_edge(hub, after, None);
            for entry in op.regions(ir).iter().filter_map(|region| region.entry(ir)) {
                let start = self.start(entry);
                self.add_edge(hub, start, None);
            }
            return after;
        };
        for edge in branch.edges(ir) {
            match edge.source == op {
                true => self.add_region_edge(branch, segment, edge, true),
                false => self.region_edges.entry(edge.source).or_default().push(edge),
            }
        }
        after
    }

    /// The region arguments and results of `op` that edges pass values to.
    fn inputs_of_regions(&self, op: Op) -> Vec<Value> {
        let ir = self.ir;
        let has_regions = !op.regions(ir).is_empty();
        let Some(branch) = has_regions.then(|| op.dyn_cast::<AnyRegionBranch<'c>>(ir)).flatten()
        else {
            return Vec::new();
        };
        let filled = op.regions(ir).iter().filter(|region| !region.is_empty(ir));
        let exit = filled.clone().next().map(|_| RegionTarget::Exit);
        let targets = filled.map(|&region| RegionTarget::Region(region)).chain(exit);
        targets.flat_map(|target| branch.target_inputs(ir, target)).collect()
    }

    fn add_region_edge(
        &mut self,
        op: AnyRegionBranch<'c>,
        from: u32,
        edge: RegionEdge,
        is_declared: bool,
    ) {
        let to = match edge.target {
            RegionTarget::Region(region) => region.entry(self.ir).map(|entry| self.start(entry)),
            RegionTarget::Exit => None,
        };
        let to = to.unwrap_or_else(|| self.after(*op));
        self.add_edge(from, to, Some(Choice::Target(edge.target)));
        let inputs = op.target_inputs(self.ir, edge.target).to_vec();
        self.pass_operands(edge.source, is_declared.then_some(edge.operands), &inputs);
    }

    /// Adds the edges from the last op of a block.
    fn add_exits(&mut self, op: Op, from: u32) {
        let ir = self.ir;
        let lists = op.dyn_cast::<AnyBranch<'c>>(ir).map(|branch| branch.successor_operands(ir));
        for (index, successor) in op.successors(ir).enumerate() {
            let start = self.start(successor);
            self.add_edge(from, start, Some(Choice::Successor(successor)));
            let operands = lists.as_ref().and_then(|lists| lists[index].operand_range(op));
            self.pass_operands(op, operands, &successor.arguments(ir).to_vec());
        }
        let region = op.parent_region(ir).expect("an op inside another is in a region");
        let parent = region.parent(ir).expect("it is inside the root");
        if op.successors(ir).len() > 0 && op.name(ir).is_registered() || op.is_dead_end(ir) {
            return;
        }
        if parent == self.graph.root || body_of(ir, parent).is_some() {
            return self.add_return(op, from, parent, op.has_trait::<ReturnLike>(ir));
        }
        if let Some(callable) = self.returns.may_return_from(ir, op)
            && self.graph.root.contains(ir, callable)
        {
            self.add_return(op, from, callable, false);
        }
        self.leave_region(op, from, region, parent);
    }

    fn add_return(&mut self, op: Op, from: u32, callable: Op, returns_operands: bool) {
        let Exit { segment, results } = self.exit(callable);
        let operands = op.operands(self.ir);
        let is_known = returns_operands && operands.len() == results.len();
        self.add_edge(from, segment, Some(Choice::Always));
        for (index, result) in results.enumerate() {
            let from = if is_known { self.node(operands.at(index)) } else { UNKNOWN };
            self.pass(from, result, is_known.then_some(Use { op, index }));
        }
    }

    fn leave_region(&mut self, op: Op, from: u32, region: Region, parent: Op) {
        let Some(branch) = parent.dyn_cast::<AnyRegionBranch<'c>>(self.ir) else {
            let hub = self.exit(parent).segment;
            return self.add_edge(from, hub, Some(Choice::Always));
        };
        let declared = self.region_edges.remove(&op);
        let is_declared = declared.is_some();
        let edges = declared.unwrap_or_else(|| {
            let edge = |target| RegionEdge { source: op, operands: 0..0, target };
            branch.targets_after(self.ir, region).into_iter().map(edge).collect()
        });
        edges.into_iter().for_each(|edge| self.add_region_edge(branch, from, edge, is_declared));
    }
}

//! Facts that flow from operands to results, along the edges that can be taken.

use super::graph::{Choice, OUTSIDE_BEFORE, Step, part};
use super::solver::{Adjacency, Solver};
use super::{FlowGraph, Lattice, Node, UNKNOWN, ValueFacts};
use crate::Attribute;
use crate::interfaces::{
    AnyBranch, AnyRegionBranch, AnyRegionTerminator, Branch, RegionBranch, RegionTerminator,
};
use crate::ir::{Ir, Op, Value};
use std::sync::Arc;

/// A sparse analysis whose facts flow from operands to results.
///
/// It is optimistic: a block is reached only once an edge to it can be taken.
pub trait ForwardValues<'c> {
    /// What is known of a value.
    type Fact: Lattice;

    /// The fact of a value that may be anything, such as an argument of a public function.
    fn unknown(&mut self, ir: &Ir<'c>, value: Value) -> Self::Fact;

    /// The fact of a result of `op`, given those of its operands. Nothing stands for `unknown`.
    /// It is not asked about results that come from a region or a callee.
    fn result(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        result: Value,
        operands: &[Self::Fact],
    ) -> Option<Self::Fact>;

    /// The same for a region argument that `op` makes itself, such as an induction variable.
    fn region_argument(
        &mut self,
        _ir: &Ir<'c>,
        _op: Op,
        _argument: Value,
        _operands: &[Self::Fact],
    ) -> Option<Self::Fact> {
        None
    }

    /// The constant that a value with this fact is, which decides where a branch goes. The default
    /// knows only the results of constant ops.
    fn constant(&self, ir: &Ir<'c>, value: Value, _fact: &Self::Fact) -> Option<Attribute<'c>> {
        value.constant(ir)
    }
}

impl FlowGraph {
    /// Solves a forward analysis of the values inside the op.
    pub fn forward<'c, A: ForwardValues<'c>>(
        self: &Arc<Self>,
        ir: &Ir<'c>,
        analysis: &mut A,
    ) -> ValueFacts<A::Fact> {
        solve_forward(self, &mut Reading { ir, analysis })
    }
}

/// A [`ForwardValues`] together with its IR, which it may so borrow mutably.
pub(crate) trait ForwardProblem<'c> {
    type Fact: Lattice;

    fn ir(&self) -> &Ir<'c>;

    fn unknown(&mut self, value: Value) -> Self::Fact;

    /// Adds a fact, or nothing, for each of `results` and `arguments`.
    fn transfer(
        &mut self,
        op: Op,
        operands: &[Self::Fact],
        outputs: [&[Value]; 2],
        facts: &mut Vec<Option<Self::Fact>>,
    );

    fn constant(&self, value: Value, fact: &Self::Fact) -> Option<Attribute<'c>>;
}

struct Reading<'a, 'c, A> {
    ir: &'a Ir<'c>,
    analysis: &'a mut A,
}

impl<'c, A: ForwardValues<'c>> ForwardProblem<'c> for Reading<'_, 'c, A> {
    type Fact = A::Fact;

    fn ir(&self) -> &Ir<'c> {
        self.ir
    }

    fn unknown(&mut self, value: Value) -> A::Fact {
        self.analysis.unknown(self.ir, value)
    }

    fn transfer(
        &mut self,
        op: Op,
        operands: &[A::Fact],
        [results, arguments]: [&[Value]; 2],
        facts: &mut Vec<Option<A::Fact>>,
    ) {
        facts.extend(results.iter().map(|&it| self.analysis.result(self.ir, op, it, operands)));
        facts.extend(
            arguments.iter().map(|&it| self.analysis.region_argument(self.ir, op, it, operands)),
        );
    }

    fn constant(&self, value: Value, fact: &A::Fact) -> Option<Attribute<'c>> {
        self.analysis.constant(self.ir, value, fact)
    }
}

pub(crate) fn solve_forward<'c, P: ForwardProblem<'c>>(
    graph: &Arc<FlowGraph>,
    problem: &mut P,
) -> ValueFacts<P::Fact> {
    let users = graph.steps.iter().enumerate().flat_map(|(index, step)| {
        part(&graph.nodes, &step.operands).iter().map(move |&node| (node, index as u32))
    });
    let transfers = graph.transfers.iter().enumerate().map(|(index, it)| (it.from, index as u32));
    let mut run = Run {
        graph,
        problem,
        solver: Solver::new(graph.values.len(), graph.steps.len()),
        users: Adjacency::new(graph.values.len(), users),
        transfers_from: Adjacency::new(graph.values.len(), transfers),
        is_reached: vec![false; graph.segments as usize],
        is_open: graph.edges.iter().map(|edge| edge.choice.is_none()).collect(),
        is_unknown: vec![false; graph.values.len()],
        new_edges: Vec::new(),
        changed: Vec::new(),
    };
    graph.inputs.iter().chain([&UNKNOWN]).for_each(|&node| run.make_unknown(node));
    run.reach(OUTSIDE_BEFORE);
    let (mut operands, mut outputs, mut facts) = Default::default();
    loop {
        run.propagate();
        let Some(task) = run.solver.next_task() else { break };
        run.visit(&graph.steps[task as usize], &mut operands, &mut outputs, &mut facts);
    }
    ValueFacts { graph: graph.clone(), facts: run.solver.facts, is_reached: run.is_reached }
}

struct Run<'a, P, F> {
    graph: &'a FlowGraph,
    problem: &'a mut P,
    solver: Solver<F>,
    users: Adjacency,
    transfers_from: Adjacency,
    is_reached: Vec<bool>,
    is_open: Vec<bool>,
    /// The nodes without a value that may be anything. Only a value has a fact for that.
    is_unknown: Vec<bool>,
    /// Edges that can be taken, and have yet to pass their values.
    new_edges: Vec<u32>,
    changed: Vec<Node>,
}

impl<'c, F: Lattice, P: ForwardProblem<'c, Fact = F>> Run<'_, P, F> {
    fn update(&mut self, node: Node, fact: &F) {
        if node != UNKNOWN && self.solver.update(node, fact) {
            self.changed.push(node);
        }
    }

    fn make_unknown(&mut self, node: Node) {
        if let Some(value) = self.graph.values[node as usize] {
            let fact = self.problem.unknown(value);
            self.update(node, &fact);
        } else if !std::mem::replace(&mut self.is_unknown[node as usize], true) {
            self.changed.push(node);
        }
    }

    fn reach(&mut self, segment: u32) {
        if !std::mem::replace(&mut self.is_reached[segment as usize], true) {
            self.graph
                .steps_by_segment
                .of(segment)
                .iter()
                .for_each(|&step| self.solver.schedule(step));
            let edges = self.graph.edges_by_source.of(segment).iter();
            self.new_edges.extend(edges.filter(|&&edge| self.is_open[edge as usize]));
        }
    }

    /// Follows new edges and changed facts, until only ops are left to visit.
    fn propagate(&mut self) {
        loop {
            if let Some(edge) = self.new_edges.pop() {
                let edge = &self.graph.edges[edge as usize];
                self.reach(edge.to);
                edge.transfers.clone().for_each(|transfer| self.pass(transfer));
            } else if let Some(node) = self.changed.pop() {
                for &step in self.users.of(node) {
                    if self.is_reached[self.graph.steps[step as usize].segment as usize] {
                        self.solver.schedule(step);
                    }
                }
                for place in 0..self.transfers_from.of(node).len() {
                    self.pass(self.transfers_from.of(node)[place]);
                }
            } else {
                return;
            }
        }
    }

    fn pass(&mut self, transfer: u32) {
        let transfer = self.graph.transfers[transfer as usize];
        let source = self.graph.edges[transfer.edge as usize].from;
        if !(self.is_open[transfer.edge as usize] && self.is_reached[source as usize]) {
            return;
        }
        match self.solver.fact(transfer.from).cloned() {
            _ if self.is_unknown[transfer.from as usize] => self.make_unknown(transfer.to),
            Some(fact) => self.update(transfer.to, &fact),
            None => {}
        }
    }

    /// The three lists are only kept for their memory.
    fn visit(
        &mut self,
        step: &Step,
        operands: &mut Vec<F>,
        outputs: &mut Vec<Value>,
        facts: &mut Vec<Option<F>>,
    ) {
        let graph = self.graph;
        let (inputs, nodes) =
            (part(&graph.nodes, &step.operands), part(&graph.nodes, &step.outputs));
        operands.clear();
        operands.extend(inputs.iter().map_while(|&node| self.solver.fact(node).cloned()));
        if operands.len() < inputs.len() {
            return;
        }
        if !nodes.is_empty() {
            outputs.clear();
            outputs.extend(nodes.iter().filter_map(|&node| graph.values[node as usize]));
            self.problem.transfer(
                step.op,
                operands,
                outputs.split_at(step.own_results as usize).into(),
                facts,
            );
            for (&node, fact) in nodes.iter().zip(facts.drain(..)) {
                match fact {
                    Some(fact) => self.update(node, &fact),
                    None => self.make_unknown(node),
                }
            }
        }
        let taken = (step.edges.len() > 1).then(|| self.taken_choice(step.op, operands)).flatten();
        for index in step.edges.clone() {
            let edge = &graph.edges[index as usize];
            let is_ruled_out =
                taken.zip(edge.choice).is_some_and(|(taken, own)| own.is_ruled_out_by(taken));
            if !is_ruled_out && !std::mem::replace(&mut self.is_open[index as usize], true) {
                self.new_edges.extend(self.is_reached[edge.from as usize].then_some(index));
            }
        }
    }

    fn taken_choice(&self, op: Op, operands: &[F]) -> Option<Choice> {
        let ir = self.problem.ir();
        let known =
            op.operands(ir).zip(operands).map(|(value, fact)| self.problem.constant(value, fact));
        let known: smallvec::SmallVec<[_; 4]> = known.collect();
        if let Some(branch) = op.dyn_cast::<AnyBranch<'c>>(ir) {
            return branch.taken_successor(ir, &known).map(Choice::Successor);
        }
        // An op that both runs regions and ends one has edges of two sorts, which look alike.
        match (op.dyn_cast::<AnyRegionBranch<'c>>(ir), op.dyn_cast::<AnyRegionTerminator<'c>>(ir)) {
            (Some(branch), None) if op.next(ir).is_some() => branch.taken_entry(ir, &known),
            (None, Some(terminator)) => terminator.taken_target(ir, &known),
            _ => None,
        }
        .map(Choice::Target)
    }
}

impl Choice {
    fn is_ruled_out_by(self, taken: Self) -> bool {
        self != taken && std::mem::discriminant(&self) == std::mem::discriminant(&taken)
    }
}

//! Facts that flow from the uses of a value to the value.

use super::graph::part;
use super::solver::{Adjacency, Solver};
use super::{FlowGraph, Lattice, Node, UNKNOWN, ValueFacts};
use crate::ir::{Ir, Op, Value};
use std::sync::Arc;

/// A sparse analysis whose facts flow from results to operands, such as which bits are needed.
/// The fact of a value is the join of what its uses ask of it.
pub trait BackwardValues<'c> {
    /// What is asked of a value.
    type Fact: Lattice;

    /// What is asked of a value that goes where the analysis cannot follow, as when a public
    /// function returns it.
    fn unknown(&mut self, ir: &Ir<'c>, value: Value) -> Self::Fact;

    /// What `op` asks of its operand with this index, if anything, given what is asked of its
    /// results. An operand that is only passed on, to a block, region or callee, is not asked about.
    fn operand(
        &mut self,
        ir: &Ir<'c>,
        op: Op,
        index: usize,
        results: &[Option<Self::Fact>],
    ) -> Option<Self::Fact>;
}

impl FlowGraph {
    /// Solves a backward analysis of the values inside the op.
    pub fn backward<'c, A: BackwardValues<'c>>(
        self: &Arc<Self>,
        ir: &Ir<'c>,
        analysis: &mut A,
    ) -> ValueFacts<A::Fact> {
        let transfers = self.transfers.iter().enumerate().map(|(index, it)| (it.to, index as u32));
        let transfers_to = Adjacency::new(self.values.len(), transfers);
        let (tasks, mut solver) =
            (self.steps.len() as u32, Solver::new(self.values.len(), self.steps.len()));
        let mut task_of = vec![None; self.values.len()];
        for (task, step) in (0..tasks).zip(self.steps.iter().rev()) {
            step.op
                .results(ir)
                .filter_map(|it| self.node(it))
                .for_each(|it| task_of[it as usize] = Some(task));
            solver.schedule(task);
        }
        let mut changed: Vec<Node> = Vec::new();
        let mut escaping = vec![UNKNOWN];
        while let Some(node) = escaping.pop() {
            for &transfer in transfers_to.of(node) {
                let from = self.transfers[transfer as usize].from;
                match self.values[from as usize] {
                    Some(value) => changed
                        .extend(solver.update(from, &analysis.unknown(ir, value)).then_some(from)),
                    None => escaping.extend((from != UNKNOWN).then_some(from)),
                }
            }
        }
        loop {
            while let Some(node) = changed.pop() {
                task_of[node as usize].into_iter().for_each(|task| solver.schedule(task));
                let fact = solver.fact(node).expect("it has changed").clone();
                let sources =
                    transfers_to.of(node).iter().map(|&it| self.transfers[it as usize].from);
                changed
                    .extend(sources.filter(|&from| from != UNKNOWN && solver.update(from, &fact)));
            }
            let Some(task) = solver.next_task() else { break };
            let step = &self.steps[(tasks - 1 - task) as usize];
            let results: Vec<_> =
                step.op.results(ir).map(|it| solver.fact(self.node(it)?).cloned()).collect();
            let passed = self.passed_operands(step.op);
            for (index, &node) in part(&self.nodes, &step.operands).iter().enumerate() {
                let fact = passed
                    .binary_search(&index)
                    .err()
                    .and_then(|_| analysis.operand(ir, step.op, index, &results));
                changed.extend(fact.filter(|fact| solver.update(node, fact)).map(|_| node));
            }
        }
        let is_reached = vec![true; self.segments as usize];
        ValueFacts { graph: self.clone(), facts: solver.facts, is_reached }
    }
}

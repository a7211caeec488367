//! Facts about the places between ops.

use super::graph::{OUTSIDE_AFTER, OUTSIDE_BEFORE};
use super::solver::{Adjacency, Solver};
use super::{FlowGraph, Lattice};
use crate::analysis::display_blocks;
use crate::ir::{Block, Ir, Op};
use std::fmt::Display;
use std::sync::Arc;

/// Which way the facts of a [`DenseAnalysis`] flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From before an op to after it.
    Forward,
    /// From after an op to before it.
    Backward,
}

/// An analysis with one fact for each place between ops, such as the state of memory.
pub trait DenseAnalysis<'c> {
    /// What is known at a place.
    type Fact: Lattice;

    /// Which way the facts flow.
    const DIRECTION: Direction;

    /// The fact where control comes from outside, or leaves for it if the analysis is backward.
    fn boundary(&self, ir: &Ir<'c>) -> Self::Fact;

    /// Turns the fact on one side of an op into that on the other. The solver follows control through
    /// the op's regions, so this is only about the op itself. It is not called for a call that is
    /// followed into its callee.
    fn transfer(&self, ir: &Ir<'c>, op: Op, fact: &mut Self::Fact);
}

/// The result of a [`DenseAnalysis`]. It keeps the facts where control flow meets, and works out
/// the others when they are asked for.
#[derive(Debug)]
pub struct DenseFacts<A, F> {
    graph: Arc<FlowGraph>,
    analysis: A,
    /// By segment, the fact where the analysis enters it.
    facts: Vec<Option<F>>,
}

impl FlowGraph {
    /// Solves a dense analysis of the op.
    pub fn dense<'c, A: DenseAnalysis<'c>>(
        self: &Arc<Self>,
        ir: &Ir<'c>,
        analysis: A,
    ) -> DenseFacts<A, A::Fact> {
        let (is_forward, count) = (A::DIRECTION == Direction::Forward, self.segments);
        let pairs = self
            .edges
            .iter()
            .map(|it| if is_forward { (it.from, it.to) } else { (it.to, it.from) });
        let next = Adjacency::new(count as usize, pairs);
        // It is its own inverse.
        let task = |segment: u32| if is_forward { segment } else { count - 1 - segment };
        let mut solver = Solver::new(count as usize, count as usize);
        for start in if is_forward { vec![OUTSIDE_BEFORE] } else { self.ends() } {
            solver.update(start, &analysis.boundary(ir));
            solver.schedule(task(start));
        }
        while let Some(segment) = solver.next_task().map(task) {
            let fact = solver.fact(segment).expect("it has been reached").clone();
            let fact = self.replay(ir, &analysis, segment, fact, |_, _| {});
            for &neighbor in next.of(segment) {
                if solver.update(neighbor, &fact) {
                    solver.schedule(task(neighbor));
                }
            }
        }
        DenseFacts { graph: self.clone(), analysis, facts: solver.facts }
    }

    /// Where a backward analysis starts: outside, and wherever no path leads there from, as from an
    /// endless loop or a trap.
    fn ends(&self) -> Vec<u32> {
        let sources =
            Adjacency::new(self.segments as usize, self.edges.iter().map(|it| (it.to, it.from)));
        let (mut ends, mut is_covered) = (Vec::new(), vec![false; self.segments as usize]);
        let dead_ends = (0..self.segments).filter(|&it| self.edges_by_source.of(it).is_empty());
        for end in [OUTSIDE_AFTER].into_iter().chain(dead_ends).chain((0..self.segments).rev()) {
            ends.extend((!is_covered[end as usize]).then_some(end));
            let mut pending = vec![end];
            while let Some(segment) = pending.pop() {
                if !std::mem::replace(&mut is_covered[segment as usize], true) {
                    pending.extend(sources.of(segment));
                }
            }
        }
        ends
    }

    /// Takes a fact through a segment. `visit` gets each op with the fact just before it.
    fn replay<'c, A: DenseAnalysis<'c>>(
        &self,
        ir: &Ir<'c>,
        analysis: &A,
        segment: u32,
        mut fact: A::Fact,
        mut visit: impl FnMut(Op, &A::Fact),
    ) -> A::Fact {
        let steps =
            self.steps_by_segment.of(segment).iter().map(|&step| &self.steps[step as usize]);
        let transfer = |step: &super::graph::Step, fact: &mut A::Fact| {
            if !step.is_followed_call {
                analysis.transfer(ir, step.op, fact);
            }
        };
        match A::DIRECTION {
            Direction::Forward => steps.for_each(|step| {
                visit(step.op, &fact);
                transfer(step, &mut fact);
            }),
            Direction::Backward => steps.rev().for_each(|step| {
                transfer(step, &mut fact);
                visit(step.op, &fact);
            }),
        }
        fact
    }
}

impl<'c, F: Lattice, A: DenseAnalysis<'c, Fact = F>> DenseFacts<A, F> {
    /// The fact just before an op, unless a forward analysis never gets there. It takes as long as the
    /// op's block is, so use [`for_each_op`](Self::for_each_op) for many.
    pub fn before(&self, ir: &Ir<'c>, op: impl Into<Op>) -> Option<F> {
        let (op, mut found) = (op.into(), None);
        self.visit_segment(ir, self.graph.step(op)?.segment, |other, fact| {
            if other == op {
                found = Some(fact.clone());
            }
        });
        found
    }

    /// Visits each op of a block that has a fact, in the direction of the analysis, with the fact
    /// just before it.
    pub fn for_each_op(&self, ir: &Ir<'c>, block: Block, mut visit: impl FnMut(Op, &F)) {
        let mut segments: Vec<u32> =
            block.ops(ir).filter_map(|op| Some(self.graph.step(op)?.segment)).collect();
        segments.dedup();
        if A::DIRECTION == Direction::Backward {
            segments.reverse();
        }
        segments.into_iter().for_each(|segment| self.visit_segment(ir, segment, &mut visit));
    }

    fn visit_segment(&self, ir: &Ir<'c>, segment: u32, visit: impl FnMut(Op, &F)) {
        if let Some(fact) = &self.facts[segment as usize] {
            self.graph.replay(ir, &self.analysis, segment, fact.clone(), visit);
        }
    }

    /// Shows the fact at the start of each block, as `show` gives it.
    pub fn display_with<'a, D: Display>(
        &'a self,
        ir: &'a Ir<'c>,
        show: impl Fn(F) -> D + 'a,
    ) -> impl Display + 'a {
        display_blocks(ir, self.graph.root, move |f, block| {
            match block.first_op(ir).and_then(|first| self.before(ir, first)) {
                Some(fact) => show(fact).fmt(f),
                None => f.write_str("unreachable"),
            }
        })
    }
}

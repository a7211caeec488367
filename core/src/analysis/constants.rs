//! Sparse conditional constant propagation, through the folds of the ops.

use super::dataflow::{FlowGraph, ForwardProblem, Lattice, ValueFacts, solve_forward};
use crate::Attribute;
use crate::ir::{Block, Ir, Op, Value};
use crate::op::traits::ConstantLike;
use crate::op::{FoldResult, Folded};
use std::fmt::Display;
use std::sync::Arc;

/// Which values are the same constant in every run, and which blocks no run reaches.
#[derive(Debug)]
pub struct Constants<'c>(ValueFacts<Constant<'c>>);

/// A constant with an op that gives it, whose dialect can make it again. Nothing if there may be several.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Constant<'c>(Option<(Attribute<'c>, Op)>);

impl<'c> Constant<'c> {
    fn value(self) -> Option<Attribute<'c>> {
        self.0.map(|(value, _)| value)
    }
}

impl Lattice for Constant<'_> {
    fn join(&self, other: &Self) -> Self {
        if self.value() == other.value() { *self } else { Self(None) }
    }
}

impl<'c> Constants<'c> {
    /// Solves them for the op of `graph`. It borrows the IR to [ask folds](Ir::fold_with), and leaves
    /// it as it is.
    pub fn new(ir: &mut Ir<'c>, graph: &Arc<FlowGraph>) -> Self {
        Self(solve_forward(graph, &mut Folding(ir)))
    }

    /// The constant that a value always is.
    pub fn get(&self, value: Value) -> Option<Attribute<'c>> {
        self.0.get(value)?.value()
    }

    /// The same, with the op that it first came from.
    pub(crate) fn with_origin(&self, value: Value) -> Option<(Attribute<'c>, Op)> {
        self.0.get(value)?.0
    }

    /// Whether a run can come to a block.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.0.is_reachable(block)
    }

    /// Shows the constants of each block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'c>) -> impl Display + 'a {
        self.0.display_with(ir, |constant| constant.value())
    }
}

struct Folding<'a, 'c>(&'a mut Ir<'c>);

impl<'c> Folding<'_, 'c> {
    fn fold(&mut self, op: Op, operands: &[Constant<'c>]) -> Option<Folded<'c>> {
        if op.has_trait::<ConstantLike>(self.0) {
            return op
                .results(self.0)
                .map(|result| result.constant::<Attribute<'c>>(self.0))
                .collect();
        }
        // Folding copies the op, so one with regions is left to the edges of the graph.
        let is_worth_asking = op.regions(self.0).is_empty()
            && op.successors(self.0).len() == 0
            && (operands.is_empty() || operands.iter().any(|operand| operand.0.is_some()));
        let known: smallvec::SmallVec<[_; 4]> = operands.iter().map(|it| it.value()).collect();
        is_worth_asking.then(|| self.0.fold_with(op, &known))?
    }
}

impl<'c> ForwardProblem<'c> for Folding<'_, 'c> {
    type Fact = Constant<'c>;

    fn ir(&self) -> &Ir<'c> {
        self.0
    }

    fn unknown(&mut self, value: Value) -> Constant<'c> {
        Constant(value.constant(self.0).zip(value.defining_op(self.0)))
    }

    fn transfer(
        &mut self,
        op: Op,
        operands: &[Constant<'c>],
        [results, arguments]: [&[Value]; 2],
        facts: &mut Vec<Option<Constant<'c>>>,
    ) {
        if let Some(Folded::Results(folded)) = self.fold(op, operands) {
            facts.extend(folded.into_iter().map(|result| match result {
                FoldResult::Constant(value) => Some(Constant(Some((value, op)))),
                // The fact of any other value could change without this op being looked at again.
                FoldResult::Value(value) => {
                    Some(operands[op.operands(self.0).position(|it| it == value)?])
                }
            }));
        }
        facts.resize(results.len() + arguments.len(), None);
    }

    fn constant(&self, _: Value, fact: &Constant<'c>) -> Option<Attribute<'c>> {
        fact.value()
    }
}

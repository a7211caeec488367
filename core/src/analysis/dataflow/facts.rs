//! The result of a sparse analysis.

use super::FlowGraph;
use crate::analysis::{display_blocks, list};
use crate::ir::{Block, Ir, Op, Value};
use std::fmt::{self, Display};
use std::sync::Arc;

/// A fact for each value inside an op, and which of its blocks can be reached.
#[derive(Debug)]
pub struct ValueFacts<F> {
    pub(super) graph: Arc<FlowGraph>,
    /// By node.
    pub(super) facts: Vec<Option<F>>,
    /// By segment.
    pub(super) is_reached: Vec<bool>,
}

impl<F> ValueFacts<F> {
    /// The fact of a value. There is none if no run can define it or, for a backward analysis, use it.
    pub fn get(&self, value: Value) -> Option<&F> {
        self.facts[self.graph.node(value)? as usize].as_ref()
    }

    /// Whether a run can come to a block inside the op. A backward analysis takes all to be reached.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.graph.start(block).is_none_or(|segment| self.is_reached[segment as usize])
    }

    /// Whether a run can come to an op inside the op. That may not be so after a call that never returns.
    pub fn is_executable(&self, op: impl Into<Op>) -> bool {
        self.graph.step(op.into()).is_none_or(|step| self.is_reached[step.segment as usize])
    }

    /// Shows the facts of each block's values, as `show` gives them. It may leave some out.
    pub fn display_with<'a, D: Display>(
        &'a self,
        ir: &'a Ir<'_>,
        show: impl Fn(&'a F) -> Option<D> + 'a,
    ) -> impl Display + 'a {
        display_blocks(ir, self.graph.root, move |f, block| {
            if !self.is_reachable(block) {
                return f.write_str("unreachable");
            }
            let values = block.arguments(ir).chain(block.ops(ir).flat_map(|op| op.results(ir)));
            let facts = values.filter_map(|value| Some((value, show(self.get(value)?)?)));
            list(facts.map(|(value, fact)| {
                fmt::from_fn(move |f| write!(f, "{} = {fact}", value.display(ir)))
            }))
            .fmt(f)
        })
    }

    /// Shows the fact of each value, by block.
    pub fn display<'a>(&'a self, ir: &'a Ir<'_>) -> impl Display + 'a
    where
        F: Display,
    {
        self.display_with(ir, Some)
    }
}

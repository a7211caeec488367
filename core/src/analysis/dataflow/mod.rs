//! The dataflow solver. An analysis is a [`Lattice`] and a transfer function.
//!
//! | facts about | flowing forward | flowing backward |
//! |---|---|---|
//! | each value (sparse) | [`ForwardValues`] | [`BackwardValues`] |
//! | each place between ops (dense) | [`DenseAnalysis`] | [`DenseAnalysis`] |
//!
//! All of them run on a [`FlowGraph`], which follows branches, the regions of
//! [`RegionBranch`](crate::interfaces::RegionBranch) ops, and calls. Whatever an op does not declare
//! is taken to be anything.

mod backward;
mod builder;
mod dense;
mod facts;
mod forward;
mod graph;
mod solver;

pub use backward::BackwardValues;
pub use dense::{DenseAnalysis, DenseFacts, Direction};
pub use facts::ValueFacts;
pub use forward::ForwardValues;
pub(crate) use forward::{ForwardProblem, solve_forward};
pub use graph::FlowGraph;
pub(crate) use graph::{Node, UNKNOWN};

/// What an analysis knows about one thing. The solver has no fact for what is never reached.
pub trait Lattice: Clone + PartialEq {
    /// What is known if either of the two holds.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// Takes the place of a fact that keeps growing, as the range of a counter does. `self` is the
    /// fact before, and `next` holds it. A lattice with long chains must jump ahead here.
    #[must_use]
    fn widen(&self, next: &Self) -> Self {
        next.clone()
    }
}

/// Whether something may be so.
impl Lattice for bool {
    fn join(&self, other: &Self) -> Self {
        *self || *other
    }
}

/// The things that may be so.
impl<T: Clone + Ord> Lattice for std::collections::BTreeSet<T> {
    fn join(&self, other: &Self) -> Self {
        self | other
    }
}

//! Folding, and rewriting with patterns.

mod blocks;
mod constants;
mod fold;
mod greedy;
mod liveness;
mod pattern_index;
mod patterns;
mod region_inputs;
mod regions;
pub mod rule;
mod scope;
mod trace;
mod trim;
mod worklist;

pub use fold::{AnyFallbackFold, FallbackFold};
pub use greedy::{Greedy, Outcome};
pub(crate) use pattern_index::{PatternIndex, PatternName};
pub use patterns::Patterns;
pub use region_inputs::simplify_region_inputs;
pub(crate) use trace::Trace;
pub(crate) use trim::{
    can_drop_operand, can_drop_results, keep_results, rebuild_with_results, remove_operands,
};
pub(crate) use worklist::Worklist;

/// What a pattern edits with: a [`Builder`](crate::ir::Builder) just before the matched op.
/// The driver notices every edit, whichever method makes it.
pub type Rewriter<'a, 'c> = crate::ir::Builder<'a, 'c>;

//! Folding, and rewriting with patterns.

mod constants;
mod fold;
mod greedy;
mod liveness;
mod patterns;
mod region_inputs;
mod regions;
pub mod rule;

pub use fold::{AnyFallbackFold, FallbackFold};
pub use greedy::{Greedy, Outcome};
pub use patterns::Patterns;
pub use region_inputs::simplify_region_inputs;

/// What a pattern edits with: a [`Builder`](crate::ir::Builder) just before the matched op.
/// The driver notices every edit, whichever method makes it.
pub type Rewriter<'a, 'c> = crate::ir::Builder<'a, 'c>;

//! Folding, and rewriting with patterns.

mod constants;
mod fold;
mod greedy;
mod patterns;
mod regions;

pub use fold::{AnyFallbackFold, FallbackFold};
pub use greedy::{Greedy, Outcome};
pub use patterns::Patterns;

/// What a pattern edits with: a [`Builder`](crate::ir::Builder) just before the matched op.
/// The driver notices every edit, whichever method makes it.
pub type Rewriter<'a, 'c> = crate::ir::Builder<'a, 'c>;

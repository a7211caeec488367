use super::Rewriter;
use super::pattern_index::{Kind, PatternIndex, PatternName};
use crate::ir::{Op, OpCast};
use crate::op::OpName;
use std::sync::Arc;

type Apply<'c> = dyn Fn(Op, &mut Rewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c;

/// A set of rewrite patterns.
///
/// A pattern is a function or closure of a typed op, an interface handle or a plain [`Op`], and a
/// [`Rewriter`] just before that op. It returns `None` if it does not apply, so `?` does the matching.
#[derive(Clone, Default)]
pub struct Patterns<'c>(pub(super) PatternIndex<'c, Apply<'c>>);

impl<'c> Patterns<'c> {
    /// No patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pattern with a benefit of 1.
    pub fn add<T: OpCast<'c>>(
        &mut self,
        pattern: impl Fn(T, &mut Rewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c,
    ) -> &mut Self {
        self.add_with_benefit(1, pattern)
    }

    /// Adds a pattern. Those with higher benefits are tried first, and equal ones in order.
    pub fn add_with_benefit<T: OpCast<'c>, F>(&mut self, benefit: u32, pattern: F) -> &mut Self
    where
        F: Fn(T, &mut Rewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c,
    {
        let apply: Arc<Apply<'c>> =
            Arc::new(move |op, rewriter| pattern(op.dyn_cast(rewriter)?, rewriter));
        self.0.insert_for::<T, F>(benefit, apply);
        self
    }

    /// Adds a pattern that was made at run time, for the ops with the name `root` or for all.
    pub fn add_named(
        &mut self,
        name: &str,
        root: Option<OpName<'c>>,
        benefit: u32,
        pattern: impl Fn(Op, &mut Rewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c,
    ) -> &mut Self {
        // Ops that are defined at run time may share a definition.
        let apply: Arc<Apply<'c>> = Arc::new(move |op, rewriter| {
            root.is_none_or(|root| root == op.name(rewriter)).then(|| pattern(op, rewriter))?
        });
        let name = PatternName::Given(name.to_owned().into());
        self.0.insert(root.map(Kind::of), name, benefit, apply);
        self
    }
}

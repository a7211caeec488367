use super::Rewriter;
use crate::ir::{Op, OpCast};
use crate::op::OpDef;
use hashbrown::HashMap;
use std::cmp::Reverse;
use std::sync::Arc;

type Apply<'c> = dyn Fn(Op, &mut Rewriter<'_, 'c>) -> Option<()> + Send + Sync + 'c;

#[derive(Clone)]
pub(super) struct Pattern<'c> {
    pub(super) name: &'static str,
    benefit: u32,
    pub(super) apply: Arc<Apply<'c>>,
}

/// A set of rewrite patterns.
///
/// A pattern is a function or closure of a typed op, an interface handle or a plain [`Op`], and a
/// [`Rewriter`] just before that op. It returns `None` if it does not apply, so `?` does the matching.
#[derive(Clone, Default)]
pub struct Patterns<'c> {
    /// Those for any op, and for each kind of op its own together with those, best first.
    general: Vec<Pattern<'c>>,
    by_kind: HashMap<usize, Vec<Pattern<'c>>>,
}

fn address(def: &OpDef) -> usize {
    std::ptr::from_ref(def).addr()
}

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
        let apply = Arc::new(move |op: Op, rewriter: &mut Rewriter<'_, 'c>| {
            pattern(op.dyn_cast(rewriter)?, rewriter)
        });
        self.insert(T::KIND, Pattern { name: std::any::type_name::<F>(), benefit, apply })
    }

    fn insert(&mut self, kind: Option<&OpDef>, pattern: Pattern<'c>) -> &mut Self {
        let add = |list: &mut Vec<Pattern<'c>>| {
            list.push(pattern.clone());
            list.sort_by_key(|pattern| Reverse(pattern.benefit));
        };
        match kind {
            Some(def) => {
                add(self.by_kind.entry(address(def)).or_insert_with(|| self.general.clone()))
            }
            None => self.by_kind.values_mut().chain([&mut self.general]).for_each(add),
        }
        self
    }

    #[inline]
    pub(super) fn for_kind(&self, def: Option<&OpDef>) -> &[Pattern<'c>] {
        def.and_then(|def| self.by_kind.get(&address(def))).unwrap_or(&self.general)
    }
}

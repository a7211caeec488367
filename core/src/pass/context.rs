//! What a pass works with.

use super::runner::Runner;
use super::{PreparedPipeline, Statistic, Statistics};
use crate::Result;
use crate::analysis::{Analyses, Analysis, Preserved};
use crate::ir::{Ir, Op};
use std::any::TypeId;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The [`Ir`] as a running pass sees it, with cached analyses, statistics and nested pipelines.
///
/// It dereferences to the `Ir`, so it serves wherever that is asked for. Diagnostics go through
/// that too: `cx.emit(op.warning(cx, "..."))`.
pub struct PassContext<'a, 'c> {
    pub(super) ir: &'a mut Ir<'c>,
    pub(super) analyses: &'a mut Analyses<'c>,
    pub(super) log: &'a mut dyn FnMut(&str),
    pub(super) preserved: Preserved,
    pub(super) counts: Vec<(Statistic, u64)>,
    /// Where the counts of the pipelines that the pass runs go, with the position of the pass.
    pub(super) statistics: Option<(&'a Statistics, usize)>,
}

impl<'c> PassContext<'_, 'c> {
    /// The analysis `A` of an op. It is computed unless this pass or an earlier one has asked for it
    /// and it still holds. A nested pass gets that of an op outside as it was before the nested
    /// pipeline.
    pub fn analysis<A: Analysis>(&mut self, op: impl Into<Op>) -> Arc<A::Output<'c>> {
        self.analyses.invalidate(self.ir, &self.preserved);
        self.analyses.get::<A>(self.ir, op)
    }

    /// Declares that the analysis `A` still holds after all the edits of this pass.
    pub fn preserve<A: Analysis>(&mut self) {
        self.preserved.kinds.insert(TypeId::of::<A>());
    }

    /// Declares that every analysis still holds. A pass that edits nothing need not say so.
    pub fn preserve_all(&mut self) {
        self.preserved.all = true;
    }

    /// Adds to a statistic.
    pub fn count(&mut self, statistic: Statistic, amount: usize) {
        match self.counts.iter_mut().find(|(counted, _)| counted.name == statistic.name) {
            Some((_, total)) => *total += amount as u64,
            None => self.counts.push((statistic, amount as u64)),
        }
    }

    /// Adds text to the pipeline's log, which comes out in the order of the IR.
    pub fn log(&mut self, text: &str) {
        (self.log)(text);
    }

    /// Runs a pipeline on the op of this pass, or on one inside that. It shares the analyses.
    pub fn run_pipeline(
        &mut self,
        pipeline: &PreparedPipeline<'_, 'c>,
        op: impl Into<Op>,
    ) -> Result {
        self.runner(pipeline).run(op.into())
    }

    /// Runs a pipeline on each of some isolated ops, in parallel, as a nested pipeline would be.
    /// None of the ops may hold another.
    pub fn run_on_each(&mut self, pipeline: &PreparedPipeline<'_, 'c>, ops: &[Op]) -> Result {
        self.runner(pipeline).run_on_each(ops)
    }

    fn runner<'r>(&'r mut self, pipeline: &'r PreparedPipeline<'r, 'c>) -> Runner<'r, 'c> {
        self.analyses.invalidate(self.ir, &self.preserved);
        Runner::new(pipeline, self.ir, self.analyses, self.log).counting_in(self.statistics)
    }
}

impl<'c> Deref for PassContext<'_, 'c> {
    type Target = Ir<'c>;

    #[inline]
    fn deref(&self) -> &Ir<'c> {
        self.ir
    }
}

impl<'c> DerefMut for PassContext<'_, 'c> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir<'c> {
        self.ir
    }
}

impl std::fmt::Debug for PassContext<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PassContext").finish_non_exhaustive()
    }
}

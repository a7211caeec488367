//! Pipelines: what runs on which ops, and in what order.

use super::runner::Runner;
use super::{Anchor, BoundPass, Instrument, Pass, PassContext, Statistics};
use crate::analysis::Analyses;
use crate::ir::{Ir, Op, OpCast};
use crate::{Context, Result, bail};
use std::fmt;
use std::sync::Arc;

/// A pipeline: passes that run on one op, and nested pipelines that run on the ops directly in it.
///
/// A nested pipeline runs on its ops in parallel with the feature `parallel`. Each may read all of
/// the IR, as it was when the nested pipeline began, and may change its own op's attributes and
/// contents. Whatever is not erased keeps its id.
///
/// It belongs to no context, so it can run on any IR. [`scoped`](Self::scoped) gives one that can
/// hold the types and patterns of a context, and borrow local state.
#[derive(Clone)]
pub struct PassManager<P = Arc<dyn Pass>> {
    /// The name of the ops that it runs on; nothing for any.
    pub(super) anchor: Option<String>,
    pub(super) steps: Vec<Step<P>>,
    pub(super) settings: Settings,
}

/// A [`PassManager`] whose passes may borrow for `'a`, and use the context `'c`.
pub type ScopedPipeline<'a, 'c> = PassManager<ScopedPass<'a, 'c>>;

/// A [`PassManager`] whose passes have built what they need of a context, such as their patterns.
pub type PreparedPipeline<'a, 'c> = PassManager<PreparedPass<'a, 'c>>;

#[derive(Clone)]
pub(super) enum Step<P> {
    Pass(P),
    Nested(PassManager<P>),
}

/// Those of the outermost pipeline count.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) instruments: Vec<Arc<dyn Instrument>>,
    pub(super) statistics: Option<Arc<Statistics>>,
    pub(super) skips_verifier: bool,
}

/// A pass in a [`ScopedPipeline`].
pub struct ScopedPass<'a, 'c> {
    pass: Arc<dyn Pass + 'a>,
    /// What runs in place of the pass, which then only gives the name.
    closure: Option<(Anchor<'c>, BoundPass<'a, 'c>)>,
}

/// A pass in a [`PreparedPipeline`].
pub struct PreparedPass<'a, 'c> {
    pub(super) pass: &'a dyn Pass,
    pub(super) anchor: Anchor<'c>,
    pub(super) run: BoundPass<'a, 'c>,
}

/// What a pipeline can hold.
pub trait PipelineEntry {
    /// The pass, for its name and options.
    fn as_pass(&self) -> &dyn Pass;
}

impl PipelineEntry for Arc<dyn Pass> {
    fn as_pass(&self) -> &dyn Pass {
        &**self
    }
}

impl PipelineEntry for ScopedPass<'_, '_> {
    fn as_pass(&self) -> &dyn Pass {
        &*self.pass
    }
}

impl PipelineEntry for PreparedPass<'_, '_> {
    fn as_pass(&self) -> &dyn Pass {
        self.pass
    }
}

impl<P> PassManager<P> {
    /// Adds a pipeline for the ops directly inside. Its instruments join those of this one, and
    /// this one decides about verifying.
    #[must_use]
    pub fn nest(mut self, mut nested: Self) -> Self {
        self.settings.instruments.append(&mut nested.settings.instruments);
        self.settings.statistics = self.settings.statistics.or(nested.settings.statistics.take());
        self.steps.push(Step::Nested(nested));
        self
    }

    /// Adds an instrument, which sees each run of a pass.
    #[must_use]
    pub fn instrument(mut self, instrument: Arc<dyn Instrument>) -> Self {
        self.settings.instruments.push(instrument);
        self
    }

    /// Sets where the statistics of the passes are added up.
    #[must_use]
    pub fn statistics(mut self, statistics: Arc<Statistics>) -> Self {
        self.settings.statistics = Some(statistics);
        self
    }

    /// Sets whether the IR is verified after each pass that has changed it. The default is yes.
    #[must_use]
    pub fn verify_each(mut self, verify: bool) -> Self {
        self.settings.skips_verifier = !verify;
        self
    }

    fn with(mut self, pass: P) -> Self {
        self.steps.push(Step::Pass(pass));
        self
    }

    fn try_map<'s, Q>(&'s self, convert: &impl Fn(&'s P) -> Result<Q>) -> Result<PassManager<Q>> {
        let steps = self.steps.iter().map(|step| match step {
            Step::Pass(pass) => convert(pass).map(Step::Pass),
            Step::Nested(nested) => nested.try_map(convert).map(Step::Nested),
        });
        let (anchor, settings) = (self.anchor.clone(), self.settings.clone());
        Ok(PassManager { anchor, steps: steps.collect::<Result<_>>()?, settings })
    }
}

impl<P> Step<P> {
    pub(super) fn pass_count(&self) -> usize {
        match self {
            Self::Pass(_) => 1,
            Self::Nested(nested) => nested.steps.iter().map(Self::pass_count).sum(),
        }
    }
}

impl Default for PassManager {
    fn default() -> Self {
        Self::new()
    }
}

impl PassManager {
    /// An empty pipeline for any op. When nested, it runs on the ops that are isolated from above.
    pub fn new() -> Self {
        Self { anchor: None, steps: Vec::new(), settings: Settings::default() }
    }

    /// An empty pipeline for the ops with this name, such as `func.func`.
    pub fn on(op_name: &str) -> Self {
        Self { anchor: Some(op_name.into()), ..Self::new() }
    }

    /// Adds a pass.
    #[must_use]
    pub fn pass(self, pass: impl Pass + 'static) -> Self {
        self.with(Arc::new(pass))
    }

    /// Adds a pass that is shared, as those of a [`PassRegistry`](super::PassRegistry) are.
    #[must_use]
    pub fn shared_pass(self, pass: Arc<dyn Pass>) -> Self {
        self.with(pass)
    }

    /// The same pipeline, for passes that borrow local state or belong to one context.
    pub fn scoped<'a, 'c>(self) -> ScopedPipeline<'a, 'c> {
        let scoped = self.try_map(&|pass| Ok(ScopedPass { pass: pass.clone(), closure: None }));
        scoped.expect("no pass is refused")
    }

    /// Lets each pass build what it needs of a context, for any number of runs.
    pub fn prepare<'c>(&self, ctx: &'c Context) -> Result<PreparedPipeline<'_, 'c>> {
        self.try_map(&|pass| PreparedPass::new(&**pass, ctx))
    }

    /// Runs on a valid op, and stops after the first pass that fails. What passes and instruments
    /// log goes to standard error.
    pub fn run(&self, ir: &mut Ir<'_>, op: impl Into<Op>) -> Result {
        self.prepare(ir.context())?.run(ir, op)
    }

    /// Like [`run`](Self::run), and `log` gets what is logged, in the order of the IR.
    pub fn run_with_log(
        &self,
        ir: &mut Ir<'_>,
        op: impl Into<Op>,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        self.prepare(ir.context())?.run_with_log(ir, op, log)
    }
}

impl<'a, 'c: 'a> ScopedPipeline<'a, 'c> {
    /// Adds a pass, which may borrow.
    #[must_use]
    pub fn pass(self, pass: impl Pass + 'a) -> Self {
        self.with(ScopedPass { pass: Arc::new(pass), closure: None })
    }

    /// Adds a closure as a pass. The type of its op says what it runs on, as for [`Pass::anchor`].
    #[must_use]
    pub fn closure<T: OpCast<'c> + 'a>(
        self,
        name: &str,
        run: impl Fn(&mut PassContext<'_, 'c>, T) -> Result + Send + Sync + 'a,
    ) -> Self {
        let named = super::from_fn(name, "", |_, _| bail!("this pass runs only in its pipeline"));
        let run = BoundPass::new(run).untyped();
        self.with(ScopedPass { pass: Arc::new(named), closure: Some((Anchor::of::<T>(), run)) })
    }

    /// Lets each pass build what it needs of the context, for any number of runs.
    pub fn prepare(&self, ctx: &'c Context) -> Result<PreparedPipeline<'_, 'c>> {
        self.try_map(&|ScopedPass { pass, closure }| match closure {
            Some((anchor, run)) => {
                Ok(PreparedPass { pass: &**pass, anchor: *anchor, run: BoundPass::new(&run.0) })
            }
            None => PreparedPass::new(&**pass, ctx),
        })
    }

    /// Runs on a valid op, and stops after the first pass that fails.
    pub fn run(&self, ir: &mut Ir<'c>, op: impl Into<Op>) -> Result {
        self.prepare(ir.context())?.run(ir, op)
    }
}

impl<'a, 'c: 'a> PreparedPass<'a, 'c> {
    fn new(pass: &'a dyn Pass, ctx: &'c Context) -> Result<Self> {
        let run = crate::diagnostic::in_pass(ctx, pass.name(), || pass.bind(ctx))?;
        Ok(Self { pass, anchor: pass.anchor(), run })
    }
}

impl<'a, 'c: 'a> PreparedPipeline<'a, 'c> {
    /// A pipeline of one pass, which verifies nothing.
    pub(crate) fn of_one(pass: &'a dyn Pass, ctx: &'c Context) -> Result<Self> {
        let empty = Self { anchor: None, steps: Vec::new(), settings: Settings::default() };
        Ok(empty.with(PreparedPass::new(pass, ctx)?).verify_each(false))
    }

    /// Runs on a valid op, and stops after the first pass that fails. What passes and instruments
    /// log goes to standard error.
    pub fn run(&self, ir: &mut Ir<'c>, op: impl Into<Op>) -> Result {
        self.run_with_log(ir, op, &mut |text| eprint!("{text}"))
    }

    /// Like [`run`](Self::run), and `log` gets what is logged, in the order of the IR.
    pub fn run_with_log(
        &self,
        ir: &mut Ir<'c>,
        op: impl Into<Op>,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        let mut analyses = Analyses::new(ir);
        Runner::new(self, ir, &mut analyses, log).run(op.into())
    }
}

impl<P: PipelineEntry> PassManager<P> {
    /// The text of the steps, without the anchor around them.
    pub(super) fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            f.write_str(if index > 0 { "," } else { "" })?;
            match step {
                Step::Nested(nested) => fmt::Display::fmt(nested, f)?,
                Step::Pass(pass) => {
                    f.write_str(pass.as_pass().name())?;
                    if f.alternate() {
                        super::OptionInfo::write_values(&pass.as_pass().options(), f)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The text of the pipeline. With `{:#}`, it has the options of the passes.
impl<P: PipelineEntry> fmt::Display for PassManager<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.anchor.as_deref().unwrap_or("any"))?;
        self.write_steps(f)?;
        f.write_str(")")
    }
}

impl<P: PipelineEntry> fmt::Debug for PassManager<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! What a pass is, and the ways to write one.

use super::{OptionInfo, PassContext, PassOptions, Statistic};
use crate::ir::{Ir, Op, OpCast};
use crate::{Context, Result, bail};

/// A transformation of an op and all that it holds. [`#[pass]`](macro@crate::pass) implements it.
pub trait Pass: Send + Sync {
    /// Its name in pipelines and on the command line.
    fn name(&self) -> &str;

    /// What it does, in a line.
    fn description(&self) -> &str {
        ""
    }

    /// Runs on a valid op, and leaves it valid. It changes nothing outside the op.
    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result;

    /// What a pipeline runs on each op. It is asked for once in a run, and so may hold the types and
    /// patterns of the context. The default calls [`run`](Self::run).
    fn bind<'c>(&self, _ctx: &'c Context) -> Result<BoundPass<'_, 'c>> {
        Ok(BoundPass::new(|cx, op| self.run(cx, op)))
    }

    /// The ops that it runs on. Given a module instead, a pipeline runs it on those inside, as a
    /// nested pipeline would. The default is any op.
    fn anchor<'c>(&self) -> Anchor<'c> {
        Anchor::of::<Op>()
    }

    /// The pass with these options, as in `name{key=value}`. It is called only if there are any.
    /// An option that it does not ask for is reported as unknown.
    fn with_options(&self, _options: &mut PassOptions<'_>) -> Result<Box<dyn Pass>> {
        bail!("`{}` takes no options", self.name())
    }

    /// Its options with their values, for help and for the text of a pipeline.
    fn options(&self) -> Vec<OptionInfo> {
        Vec::new()
    }

    /// What it counts.
    fn statistics(&self) -> &[Statistic] {
        &[]
    }
}

type Run<'a, 'c, T> = dyn Fn(&mut PassContext<'_, 'c>, T) -> Result + Send + Sync + 'a;

/// A pass that is ready to run on the ops of one context that are a `T`.
pub struct BoundPass<'a, 'c: 'a, T = Op>(pub(super) Box<Run<'a, 'c, T>>);

impl<'a, 'c, T> BoundPass<'a, 'c, T> {
    /// One that calls a closure.
    pub fn new(run: impl Fn(&mut PassContext<'_, 'c>, T) -> Result + Send + Sync + 'a) -> Self {
        Self(Box::new(run))
    }

    /// The same, for a caller that has checked the kind of op.
    pub(super) fn untyped(self) -> BoundPass<'a, 'c>
    where
        T: OpCast<'c> + 'a,
    {
        BoundPass::new(move |cx, op: Op| (self.0)(cx, op.cast(cx)))
    }
}

/// The ops that a pass runs on.
#[derive(Clone, Copy, Debug)]
pub struct Anchor<'c> {
    pub(super) accepts: fn(&Ir<'c>, Op) -> bool,
    pub(super) describe: fn() -> String,
}

impl<'c> Anchor<'c> {
    /// The ops that are a `T`: a kind of op, an interface handle, or [`Op`] for all.
    pub fn of<T: OpCast<'c>>() -> Self {
        Self { accepts: |ir, op| op.isa::<T>(ir), describe: T::describe }
    }
}

/// The work of a [`#[pass]`](macro@crate::pass). `T` is what its option `on` names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `RunPass` for `{T}`",
    label = "`#[pass]` asks for this",
    note = "write `impl<'c> RunPass<'c, {T}> for {Self}`, or add the option `prepare` and implement `PreparePass`"
)]
pub trait RunPass<'c, T = Op> {
    /// Runs on a valid op, and leaves it valid. It changes nothing outside the op.
    fn run_on(&self, cx: &mut PassContext<'_, 'c>, op: T) -> Result;
}

/// The work of a [`#[pass(prepare)]`](macro@crate::pass), which builds types or patterns first.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `PreparePass` for `{T}`",
    label = "`prepare` asks for this",
    note = "write `impl<'c> PreparePass<'c, {T}> for {Self}`, or leave out the option and implement `RunPass`"
)]
pub trait PreparePass<'c, T = Op> {
    /// Is called once in a run of a pipeline, and returns what is run on each op.
    fn prepare(&self, ctx: &'c Context) -> Result<BoundPass<'_, 'c, T>>;
}

/// A pass that calls a function or closure.
pub fn from_fn<F>(name: &str, description: &str, run: F) -> impl Pass + use<F>
where
    F: Fn(&mut Ir<'_>, Op) -> Result + Send + Sync,
{
    FnPass { name: name.into(), description: description.into(), run }
}

struct FnPass<F> {
    name: String,
    description: String,
    run: F,
}

impl<F: Fn(&mut Ir<'_>, Op) -> Result + Send + Sync> Pass for FnPass<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    fn run(&self, ir: &mut Ir<'_>, op: Op) -> Result {
        (self.run)(ir, op)
    }
}

/// What the code that `#[pass]` generates calls.
#[allow(missing_docs)]
pub mod glue {
    use super::*;
    use crate::pass::PreparedPipeline;
    pub use std::boxed::Box;

    pub fn run_alone(pass: &dyn Pass, ir: &mut Ir<'_>, op: Op) -> Result {
        PreparedPipeline::of_one(pass, ir.context())?.run(ir, op)
    }

    pub fn bind<'a, 'c, T: OpCast<'c>, P: RunPass<'c, T> + Sync>(
        pass: &'a P,
        _: &'c Context,
    ) -> Result<BoundPass<'a, 'c>> {
        Ok(BoundPass::new(|cx, op: Op| pass.run_on(cx, op.cast(cx))))
    }

    pub fn prepare<'a, 'c, T: OpCast<'c> + 'a, P: PreparePass<'c, T>>(
        pass: &'a P,
        ctx: &'c Context,
    ) -> Result<BoundPass<'a, 'c>> {
        pass.prepare(ctx).map(BoundPass::untyped)
    }
}

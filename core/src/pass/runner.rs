//! Running a pipeline: its passes in turn, and its nested pipelines on forks of the IR.

use super::manager::{Settings, Step};
use super::{PassContext, PassRun, PreparedPass, PreparedPipeline, Statistics};
use crate::analysis::Analyses;
use crate::diagnostic::{capture, in_pass};
use crate::interfaces::{AnySymbolUser, SymbolUser};
use crate::ir::{Ir, Op, SymbolTables};
use crate::op::OpName;
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};
use crate::{Context, Error, Result, bail, ensure};
use std::fmt::Display;
use std::time::{Duration, Instant};

/// Runs one pipeline on one `Ir`, or one fork.
pub(super) struct Runner<'r, 'c> {
    top: &'r PreparedPipeline<'r, 'c>,
    ir: &'r mut Ir<'c>,
    analyses: &'r mut Analyses<'c>,
    log: &'r mut dyn FnMut(&str),
    /// For a pipeline that a pass runs: the statistics of the outer one, and the position of the pass.
    outer_statistics: Option<(&'r Statistics, usize)>,
}

/// What is run on each op of a nested pipeline.
type Job<'a, 'c> = dyn Fn(&mut Runner<'_, 'c>, Op) -> Result + Sync + 'a;

impl<'r, 'c> Runner<'r, 'c> {
    pub(super) fn new(
        top: &'r PreparedPipeline<'r, 'c>,
        ir: &'r mut Ir<'c>,
        analyses: &'r mut Analyses<'c>,
        log: &'r mut dyn FnMut(&str),
    ) -> Self {
        Self { top, ir, analyses, log, outer_statistics: None }
    }

    pub(super) fn counting_in(self, outer_statistics: Option<(&'r Statistics, usize)>) -> Self {
        Self { outer_statistics, ..self }
    }

    pub(super) fn run(&mut self, op: Op) -> Result {
        let (top, ctx) = (self.top, self.ir.context());
        self.check_anchor(op)?;
        check_nested_anchors(top, ctx, false)?;
        self.run_steps(top, 0, op)?;
        check_nested_anchors(top, ctx, true)
    }

    pub(super) fn run_on_each(&mut self, ops: &[Op]) -> Result {
        let mut sorted = ops.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let is_inside_another = |op: &Op| {
            op.ancestors(self.ir).skip(1).any(|outer| sorted.binary_search(&outer).is_ok())
        };
        let overlap =
            sorted.len() < ops.len() || ops.len() > 1 && ops.iter().any(is_inside_another);
        ensure!(!overlap, "a pipeline cannot run at once on an op and on one inside it");
        self.run_forked(ops, self.top, &|runner, op| runner.run(op))
    }

    fn check_anchor(&self, op: Op) -> Result {
        let name = op.name(self.ir);
        let Some(anchor) = self.top.anchor.as_ref().filter(|&anchor| anchor != name.as_str())
        else {
            return Ok(());
        };
        let message = format_args!(
            "cannot run a pipeline for '{anchor}': write `{name}({anchor}(...))` to run it on the ops inside"
        );
        Err(op.error(self.ir, message))
    }

    /// `position` is the number of passes of the whole pipeline that come before these.
    fn run_steps(
        &mut self,
        steps: &PreparedPipeline<'_, 'c>,
        mut position: usize,
        op: Op,
    ) -> Result {
        for step in &steps.steps {
            match step {
                Step::Pass(pass) if (pass.anchor.accepts)(self.ir, op) => {
                    self.run_pass(pass, position, op)?;
                }
                Step::Pass(pass) => {
                    let targets = implicit_targets(self.ir, pass, op)?;
                    let job: &Job<'_, 'c> = &|runner, op| runner.run_pass(pass, position, op);
                    self.run_inside(op, &targets, &pass.pass.name(), job)?;
                }
                Step::Nested(nested) => {
                    let is_target = |child: &Op| match &nested.anchor {
                        Some(anchor) => child.name(self.ir).as_str() == anchor,
                        None => child.has_trait::<IsolatedFromAbove>(self.ir),
                    };
                    let targets: Vec<Op> = op.children(self.ir).filter(is_target).collect();
                    let job: &Job<'_, 'c> = &|runner, op| runner.run_steps(nested, position, op);
                    self.run_inside(op, &targets, nested, job)?;
                }
            }
            position += step.pass_count();
        }
        Ok(())
    }

    fn run_inside(
        &mut self,
        parent: Op,
        targets: &[Op],
        name: &dyn Display,
        job: &Job<'_, 'c>,
    ) -> Result {
        let revision = self.ir.revision();
        self.run_forked(targets, name, job)?;
        if self.top.settings.skips_verifier || self.ir.revision() == revision {
            return Ok(());
        }
        verify_quietly(self.ir, || verify_links(self.ir, parent))
            .map_err(|error| error.note(None, format_args!("after `{name}`")))
    }

    /// Runs `job` on every target, so that all errors are found. The first target that fails, and
    /// those after it, stay as they were.
    fn run_forked(&mut self, targets: &[Op], name: &dyn Display, job: &Job<'_, 'c>) -> Result {
        let Self { top, ir, analyses, log, outer_statistics } = self;
        if let Some(op) = targets.iter().find(|op| !op.has_trait::<IsolatedFromAbove>(ir)) {
            let message =
                "is not known to be isolated from above, so no pipeline can be nested on it";
            return Err(op.error(ir, message));
        } else if targets.is_empty() {
            return Ok(());
        }
        let (ctx, forked) = (ir.context(), analyses.fork(ir, targets));
        let outcomes = ir.fork_each(targets, &|ir, index| {
            let (mut analyses, mut text) = (forked.take(ir, targets[index]), String::new());
            let mut log = |more: &str| text.push_str(more);
            let mut runner =
                Runner::new(top, ir, &mut analyses, &mut log).counting_in(*outer_statistics);
            let (result, diagnostics) = capture(ctx, || job(&mut runner, targets[index]));
            (result, diagnostics, text, analyses)
        });
        let (mut errors, mut committed) = (Vec::new(), Vec::new());
        for (op, ((result, diagnostics, text, analyses), patch)) in targets.iter().zip(outcomes) {
            log(&text);
            ctx.emit(diagnostics);
            errors.extend(result.err().or_else(|| {
                let message = format_args!(
                    "may be changed by the nested `{name}` only in its attributes and regions, \
                     and nothing outside it may: run the pass on the op around it"
                );
                (!patch.is_contained).then(|| op.error(ir, message))
            }));
            if errors.is_empty() {
                ir.commit(patch);
                committed.push(analyses);
            } else {
                ir.discard(patch);
            }
        }
        analyses.join(ir, forked, committed);
        Error::all(errors)
    }

    fn run_pass(&mut self, prepared: &PreparedPass<'_, 'c>, position: usize, op: Op) -> Result {
        let Settings { instruments, skips_verifier, .. } = &self.top.settings;
        let (pass, ctx, location) = (prepared.pass, self.ir.context(), op.location(self.ir));
        let mut run =
            PassRun { pass, position, op, changed: false, failed: false, elapsed: Duration::ZERO };
        let mut text = String::new();
        instruments.iter().for_each(|each| each.before_pass(self.ir, &run, &mut text));
        (self.log)(&std::mem::take(&mut text));

        // Some targets have no clock.
        let (revision, start) = (self.ir.revision(), (!instruments.is_empty()).then(Instant::now));
        let mut result = in_pass(ctx, pass.name(), || {
            self.call(prepared, position, op).map_err(|error| error.at(location))?;
            let erased = || Error::new("the pass has erased the op that it ran on").at(location);
            op.is_live(self.ir).then_some(()).ok_or_else(erased)
        });
        run.elapsed = start.map_or(Duration::ZERO, |start| start.elapsed());
        run.changed = self.ir.revision() != revision;
        if !op.is_live(self.ir) {
            return result;
        } else if result.is_ok() && run.changed && !skips_verifier {
            let name = pass.name();
            let blame = format_args!("the IR is not valid after the pass `{name}`");
            result =
                verify_quietly(self.ir, || self.ir.verify(op)).map_err(|it| it.note(None, blame));
        }
        run.failed = result.is_err();
        instruments.iter().for_each(|each| each.after_pass(self.ir, &run, &mut text));
        (self.log)(&text);
        result
    }

    fn call(&mut self, prepared: &PreparedPass<'_, 'c>, position: usize, op: Op) -> Result {
        let own = self.top.settings.statistics.as_deref().map(|statistics| (statistics, position));
        let (statistics, (preserved, counts)) = (own.or(self.outer_statistics), Default::default());
        let Self { ir, analyses, log, .. } = self;
        let mut cx = PassContext { ir, analyses, log, preserved, counts, statistics };
        let result = (prepared.run.0)(&mut cx, op);
        cx.analyses.invalidate(cx.ir, &cx.preserved);
        statistics.inspect(|(totals, position)| {
            totals.add(*position, own.is_none(), prepared.pass, &cx.counts)
        });
        result
    }
}

/// What a pass for another kind of op runs on when it is given a module: the outermost such ops.
fn implicit_targets<'c>(ir: &Ir<'c>, pass: &PreparedPass<'_, 'c>, module: Op) -> Result<Vec<Op>> {
    if !module.has_trait::<HasSymbolTable>(ir) {
        let (name, kind) = (pass.pass.name(), (pass.anchor.describe)());
        return Err(
            module.error(ir, format_args!("is not {kind}, which the pass `{name}` runs on"))
        );
    }
    let (mut targets, mut ops) = (Vec::new(), module.descendants(ir));
    while let Some(op) = ops.next() {
        if (pass.anchor.accepts)(ir, op) {
            targets.push(op);
            ops.skip_nested();
        }
    }
    Ok(targets)
}

/// Finds misspelt names. A dialect that is not loaded may be by a pass, until the pipeline has run.
fn check_nested_anchors(
    pipeline: &PreparedPipeline<'_, '_>,
    ctx: &Context,
    has_run: bool,
) -> Result {
    for step in &pipeline.steps {
        let Step::Nested(nested) = step else { continue };
        match nested.anchor.as_ref().map(|name| OpName::get(ctx, name)) {
            Some(name) if name.dialect().is_some() => {
                ensure!(
                    name.is_registered(),
                    "a pipeline is nested on '{name}', which its dialect does not define"
                );
                ensure!(
                    name.has_trait::<IsolatedFromAbove>(),
                    "a pipeline is nested on '{name}', which is not isolated from above"
                );
            }
            Some(name) if has_run => {
                let dialect = name.dialect_name();
                bail!("a pipeline is nested on '{name}', but no dialect `{dialect}` is loaded");
            }
            _ => {}
        }
        check_nested_anchors(nested, ctx, has_run)?;
    }
    Ok(())
}

/// A verifier's warnings were reported when the IR was read, and are not repeated after each pass.
fn verify_quietly(ir: &Ir<'_>, verify: impl FnOnce() -> Result) -> Result {
    let (result, emitted) = capture(ir.context(), verify);
    result.inspect_err(|_| ir.context().emit(emitted))
}

/// Checks what cannot be seen from inside the ops in `parent`, which are valid by themselves.
fn verify_links(ir: &Ir<'_>, parent: Op) -> Result {
    crate::op::verify_op(ir, parent)
        .and_then(|()| crate::op::verify_regions(ir, parent))
        .map_err(|error| parent.blame(ir, error))?;
    if !parent.has_trait::<HasSymbolTable>(ir) {
        return Ok(());
    }
    let mut tables = SymbolTables::new();
    let users = parent.descendants(ir).skip(1).filter_map(|op| op.dyn_cast(ir));
    Error::all(users.filter_map(|user: AnySymbolUser<'_>| {
        Some(user.blame(ir, user.verify_symbol_uses(ir, &mut tables).err()?))
    }))
}

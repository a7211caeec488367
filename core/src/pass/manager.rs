//! Pipelines, and running them.

use super::isolate::Surroundings;
use super::{Instrument, Pass, PassRun, parallel};
use crate::interfaces::{AnySymbolUser, SymbolUser};
use crate::ir::{Ir, Op, SymbolTables};
use crate::op::OpName;
use crate::op::traits::{HasSymbolTable, IsolatedFromAbove};
use crate::{Context, Result, ensure};
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

/// A pipeline: passes that run on one op, and nested pipelines that run on the ops directly in it.
///
/// A nested pipeline runs on a copy of each op, in parallel with the feature `parallel`. There, the
/// ops around it and the symbols that it refers to have their attributes but not their contents.
/// If it changes an op, the ids of all that the op holds are new afterwards.
#[derive(Clone, Default)]
pub struct PassManager {
    /// The name of the ops that it runs on; nothing for any.
    anchor: Option<String>,
    steps: Vec<Step>,
    instruments: Vec<Arc<dyn Instrument>>,
    skips_verifier: bool,
}

#[derive(Clone)]
enum Step {
    Pass(Arc<dyn Pass>),
    Nested(PassManager),
}

impl PassManager {
    /// An empty pipeline for any op. When nested, it runs on the ops that are isolated from above.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty pipeline for the ops with this name, such as `func.func`.
    pub fn on(op_name: &str) -> Self {
        Self { anchor: Some(op_name.into()), ..Self::default() }
    }

    /// Adds a pass.
    #[must_use]
    pub fn pass(self, pass: impl Pass + 'static) -> Self {
        self.shared_pass(Arc::new(pass))
    }

    /// Adds a pass that is shared, as those of a [`PassRegistry`](super::PassRegistry) are.
    #[must_use]
    pub fn shared_pass(mut self, pass: Arc<dyn Pass>) -> Self {
        self.steps.push(Step::Pass(pass));
        self
    }

    /// Adds a pipeline for the ops directly inside. Its instruments join those of this one, and
    /// this one decides about verifying.
    #[must_use]
    pub fn nest(mut self, mut nested: Self) -> Self {
        self.instruments.append(&mut nested.instruments);
        self.steps.push(Step::Nested(nested));
        self
    }

    /// Adds an instrument, which sees each run of a pass.
    #[must_use]
    pub fn instrument(mut self, instrument: Arc<dyn Instrument>) -> Self {
        self.instruments.push(instrument);
        self
    }

    /// Sets whether the IR is verified after each pass that has changed it. The default is yes.
    #[must_use]
    pub fn verify_each(self, verify: bool) -> Self {
        Self { skips_verifier: !verify, ..self }
    }

    /// Runs on a valid op, and stops at the first error. What instruments log goes to standard error.
    pub fn run(&self, ir: &mut Ir<'_>, op: impl Into<Op>) -> Result {
        self.run_with_log(ir, op.into(), &mut |text| eprint!("{text}"))
    }

    /// Like [`run`](Self::run), and `log` gets what instruments log, in the order of the IR.
    pub fn run_with_log(&self, ir: &mut Ir<'_>, op: Op, log: &mut dyn FnMut(&str)) -> Result {
        if let Some(anchor) = self.anchor.as_ref().filter(|&name| name != op.name(ir).as_str()) {
            let name = op.name(ir);
            let message = format_args!(
                "cannot run a pipeline for '{anchor}': write `{name}({anchor}(...))` to run it on the ops inside"
            );
            return Err(op.error(ir, message));
        }
        self.check_nested_anchors(ir.context())?;
        self.run_steps(self, 0, ir, op, log)
    }

    fn check_nested_anchors(&self, ctx: &Context) -> Result {
        for step in &self.steps {
            let Step::Nested(nested) = step else { continue };
            // A dialect that is not loaded yet may be by an earlier pass.
            let name = nested.anchor.as_ref().map(|name| OpName::get(ctx, name));
            if let Some(name) = name.filter(|name| name.dialect().is_some()) {
                ensure!(
                    name.is_registered(),
                    "a pipeline is nested on '{name}', which its dialect does not define"
                );
                ensure!(
                    name.has_trait::<IsolatedFromAbove>(),
                    "a pipeline is nested on '{name}', which is not isolated from above"
                );
            }
            nested.check_nested_anchors(ctx)?;
        }
        Ok(())
    }

    fn pass_count(&self) -> usize {
        self.steps.iter().map(Step::pass_count).sum()
    }

    /// `position` is the number of passes of `top` that come before these.
    fn run_steps(
        &self,
        top: &Self,
        mut position: usize,
        ir: &mut Ir<'_>,
        op: Op,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        for step in &self.steps {
            match step {
                Step::Pass(pass) => top.run_pass(&**pass, position, ir, op, log)?,
                Step::Nested(nested) => nested.run_inside(top, position, ir, op, log)?,
            }
            position += step.pass_count();
        }
        Ok(())
    }

    fn run_inside(
        &self,
        top: &Self,
        position: usize,
        ir: &mut Ir<'_>,
        parent: Op,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        let is_target = |op: &Op| match &self.anchor {
            Some(anchor) => op.name(ir).as_str() == anchor,
            None => op.has_trait::<IsolatedFromAbove>(ir),
        };
        let (targets, revision) =
            (parent.children(ir).filter(is_target).collect::<Vec<_>>(), ir.revision());
        if let Some(op) = targets.iter().find(|op| !op.has_trait::<IsolatedFromAbove>(ir)) {
            return Err(op.error(
                ir,
                "is not known to be isolated from above, so no pipeline can be nested on it",
            ));
        }
        let job = |ir: &mut Ir<'_>, op, log: &mut String| {
            self.run_steps(top, position, ir, op, &mut |text| log.push_str(text))
        };
        parallel::run_on_each(ir, &targets, &mut Surroundings::default(), &job, log)?;
        if top.skips_verifier || ir.revision() == revision {
            return Ok(());
        }
        verify_links(ir, parent).map_err(|error| error.note(None, format_args!("after `{self}`")))
    }

    fn run_pass(
        &self,
        pass: &dyn Pass,
        position: usize,
        ir: &mut Ir<'_>,
        op: Op,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        // Some targets have no clock.
        let start = (!self.instruments.is_empty()).then(Instant::now);
        let (revision, location) = (ir.revision(), op.location(ir));
        let mut result = pass.run(ir, op).map_err(|error| error.at(location.position()));
        let elapsed = start.map(|start| start.elapsed());
        if !op.is_live(ir) {
            let message =
                format_args!("the pass `{}` has erased the op that it ran on", pass.name());
            return result.and(Err(crate::Error::new(message).at(location.position())));
        }
        let changed = ir.revision() != revision;
        if result.is_ok() && changed && !self.skips_verifier {
            let name = pass.name();
            let blame = format_args!("the IR is not valid after the pass `{name}`");
            result = ir.verify(op).map_err(|error| error.note(None, blame));
        }
        if let Some(elapsed) = elapsed {
            let run = PassRun { pass, position, op, changed, failed: result.is_err(), elapsed };
            let mut text = String::new();
            self.instruments.iter().for_each(|each| each.after_pass(ir, &run, &mut text));
            log(&text);
        }
        result
    }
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
    let mut users = parent.descendants(ir).skip(1).filter_map(|op| op.dyn_cast(ir));
    users.try_for_each(|user: AnySymbolUser<'_>| {
        user.verify_symbol_uses(ir, &mut tables).map_err(|error| user.blame(ir, error))
    })
}

impl Step {
    fn pass_count(&self) -> usize {
        match self {
            Self::Pass(_) => 1,
            Self::Nested(nested) => nested.pass_count(),
        }
    }
}

/// The text of the pipeline, without the options of its passes.
impl fmt::Display for PassManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.anchor.as_deref().unwrap_or("any"))?;
        for (index, step) in self.steps.iter().enumerate() {
            f.write_str(if index > 0 { "," } else { "" })?;
            match step {
                Step::Pass(pass) => f.write_str(pass.name())?,
                Step::Nested(nested) => nested.fmt(f)?,
            }
        }
        f.write_str(")")
    }
}

impl fmt::Debug for PassManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! Watching passes run.

mod graph;
mod outline;
mod print_ir;

pub use graph::ViewOpGraph;
pub use print_ir::{PassFilter, PrintAfterAll, PrintIr};

use super::Pass;
use crate::ir::{Ir, Op};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// Sees each run of a pass, from any thread.
pub trait Instrument: Send + Sync {
    /// Called before a pass. Of `run`, only the pass, its position and the op mean anything yet.
    fn before_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, log: &mut String) {
        let _ = (ir, run, log);
    }

    /// Called after a pass and the verifier. What it adds to `log` comes out in the order of the IR.
    fn after_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, log: &mut String);
}

/// One run of a pass on one op.
#[non_exhaustive]
pub struct PassRun<'a> {
    /// The pass.
    pub pass: &'a dyn Pass,
    /// How many passes come before it in the text of the whole pipeline.
    pub position: usize,
    /// The op.
    pub op: Op,
    /// Whether the pass has edited the IR.
    pub changed: bool,
    /// Whether the pass has failed, or has left the IR invalid.
    pub failed: bool,
    /// How long the pass took.
    pub elapsed: Duration,
}

/// Adds up the time of each pass over all ops and threads. `Display` gives the report.
#[derive(Debug, Default)]
pub struct Timing {
    /// By position in the pipeline.
    passes: Mutex<BTreeMap<usize, (String, Duration)>>,
}

impl Timing {
    /// The name and time of each pass that has run, in the order of the pipeline.
    pub fn passes(&self) -> Vec<(String, Duration)> {
        self.passes.lock().values().cloned().collect()
    }
}

impl Instrument for Timing {
    fn after_pass(&self, ir: &Ir<'_>, run: &PassRun<'_>, _: &mut String) {
        let name = || match run.op.parent(ir) {
            Some(_) => format!("{} (nested)", run.pass.name()),
            None => run.pass.name().into(),
        };
        self.passes.lock().entry(run.position).or_insert_with(|| (name(), Duration::ZERO)).1 +=
            run.elapsed;
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passes = self.passes();
        passes
            .iter()
            .try_for_each(|(name, time)| writeln!(f, "{:10.4}    {name}", time.as_secs_f64()))
    }
}

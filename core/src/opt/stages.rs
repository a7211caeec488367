//! What happens to each input: parse, verify, run the passes, print.

use super::Opt;
use super::arguments::Settings;
use crate::Result;
use crate::builtin::ModuleOp;
use crate::ir::Ir;
use crate::pass::{PassManager, PrintAfterAll, Timing};
use crate::text::Source;
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
enum Stage {
    Parse,
    Verify,
    Passes,
    Print,
}

pub(super) struct Stages<'a> {
    settings: &'a Settings,
    pipeline: PassManager,
    /// By stage, over all parts of the input.
    times: [Cell<Duration>; 4],
    pass_times: Arc<Timing>,
}

impl<'a> Stages<'a> {
    /// The error is the report on a bad pipeline, with its text.
    pub(super) fn new(tool: &Opt, settings: &'a Settings) -> Result<Self, String> {
        let mut pipeline = PassManager::new();
        if let Some(text) = &settings.pipeline {
            let flag = "--pass-pipeline";
            let parsed = tool.passes.pipeline(Source::new(flag, text));
            pipeline = parsed.map_err(|error| error.render(flag, text))?;
        }
        for (name, options) in &settings.passes {
            let flag = format!("--{name}");
            let pass = tool.passes.pass(name, Source::new(&flag, options));
            pipeline = pipeline.shared_pass(pass.map_err(|error| error.render(&flag, options))?);
        }
        let pass_times = Arc::new(Timing::default());
        if settings.timing {
            pipeline = pipeline.instrument(pass_times.clone());
        }
        if settings.print_after_all {
            pipeline = pipeline.instrument(Arc::new(PrintAfterAll(settings.print)));
        }
        let pipeline = pipeline.verify_each(settings.verify_each);
        Ok(Self { settings, pipeline, times: Default::default(), pass_times })
    }

    fn timed<R>(&self, stage: Stage, work: impl FnOnce() -> R) -> R {
        let start = self.settings.timing.then(Instant::now);
        let result = work();
        let elapsed = start.map_or(Duration::ZERO, |start| start.elapsed());
        self.times[stage as usize].update(|time| time + elapsed);
        result
    }

    /// Parses and verifies.
    pub(super) fn load<'c>(&self, ir: &mut Ir<'c>, source: Source<'_>) -> Result<ModuleOp<'c>> {
        let module = self.timed(Stage::Parse, || ir.parse_unverified(source))?;
        self.timed(Stage::Verify, || ir.verify(module)).map(|()| module)
    }

    /// Runs the passes, whose reports go to `log`.
    pub(super) fn transform<'c>(
        &self,
        ir: &mut Ir<'c>,
        module: ModuleOp<'c>,
        log: &mut dyn Write,
    ) -> Result<ModuleOp<'c>> {
        let mut log = |text: &str| _ = log.write_all(text.as_bytes());
        self.timed(Stage::Passes, || self.pipeline.run_with_log(ir, *module, &mut log))?;
        // Printing relies on valid IR.
        if !self.settings.verify_each {
            self.timed(Stage::Verify, || ir.verify(module))?;
        }
        Ok(module)
    }

    pub(super) fn print<'c>(
        &self,
        ir: &Ir<'c>,
        module: ModuleOp<'c>,
        sink: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let text = module.display(ir).with(self.settings.print).assume_verified();
        self.timed(Stage::Print, || text.write_to(sink))?;
        sink.write_all(b"\n")
    }

    /// Writes the report of `--mlir-timing`, if that is on.
    pub(super) fn write_timing(&self, log: &mut dyn Write) -> io::Result<()> {
        if !self.settings.timing {
            return Ok(());
        }
        let [parse, verify, passes, print] =
            self.times.each_ref().map(|time| time.get().as_secs_f64());
        writeln!(log, "   seconds  stage (a nested pass is summed over its threads)")?;
        writeln!(log, "{parse:10.4}  parse\n{verify:10.4}  verify")?;
        write!(log, "{passes:10.4}  passes, and verifying after them\n{}", self.pass_times)?;
        writeln!(log, "{print:10.4}  print\n{:10.4}  total", parse + verify + passes + print)
    }
}

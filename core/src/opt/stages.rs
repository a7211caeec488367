//! What happens to each input: parse, verify, run the passes, and print or act.

use super::Opt;
use super::action::{Action, OptionValues};
use super::arguments::Settings;
use crate::builtin::ModuleOp;
use crate::bytecode::Bytecode;
use crate::diagnostic::Position;
use crate::ir::Ir;
use crate::pass::{PassManager, Statistics, Timing};
use crate::text::Source;
use crate::{Error, Result, diagnostic};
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

/// A file, or a part of one.
#[derive(Clone, Copy)]
pub(super) enum Input<'s> {
    Text(Source<'s>),
    Bytecode(&'s [u8]),
}

/// What there is to write for an input.
pub(super) enum Product<'c> {
    Module(ModuleOp<'c>),
    Bytecode(Bytecode<'c>),
    /// The output of an action.
    Bytes(Vec<u8>),
}

pub(super) struct Stages<'a> {
    settings: &'a Settings,
    pipeline: PassManager,
    action: Option<(&'a Action, &'a OptionValues)>,
    /// By stage, over all parts of the input.
    times: [Cell<Duration>; 4],
    pass_times: Arc<Timing>,
    statistics: Arc<Statistics>,
}

/// A flag and its value, which an error points into.
pub(super) struct FlagText<'a> {
    pub(super) name: String,
    pub(super) text: &'a str,
}

impl<'a> FlagText<'a> {
    fn parse<T>(
        flag: &str,
        text: &'a str,
        parse: impl FnOnce(Source<'_>) -> Result<T>,
    ) -> Result<T, (Error, Self)> {
        let name = format!("--{flag}");
        parse(Source::new(&name, text)).map_err(|error| (error, Self { name, text }))
    }
}

impl<'a> Stages<'a> {
    pub(super) fn new(
        tool: &'a Opt,
        settings: &'a Settings,
    ) -> Result<Self, (Error, FlagText<'a>)> {
        let mut pipeline = PassManager::on("builtin.module");
        if let Some(text) = &settings.pipeline {
            pipeline = FlagText::parse("pass-pipeline", text, |text| tool.passes.pipeline(text))?;
        }
        for (name, options) in &settings.passes {
            let pass = FlagText::parse(name, options, |options| tool.passes.pass(name, options))?;
            pipeline = pipeline.shared_pass(pass);
        }
        let pass_times = Arc::new(Timing::default());
        if settings.timing {
            pipeline = pipeline.instrument(pass_times.clone());
        }
        let statistics = Arc::new(Statistics::default());
        if settings.statistics {
            pipeline = pipeline.statistics(statistics.clone());
        }
        if let Some(dumps) = &settings.dumps {
            pipeline = pipeline.instrument(Arc::new(dumps.clone()));
        }
        let pipeline = pipeline.verify_each(settings.verify_each);
        let action =
            settings.action.as_ref().map(|(index, options)| (&tool.actions[*index], options));
        Ok(Self { settings, pipeline, action, times: Default::default(), pass_times, statistics })
    }

    fn timed<R>(&self, stage: Stage, work: impl FnOnce() -> R) -> R {
        let start = self.settings.timing.then(Instant::now);
        let result = work();
        let elapsed = start.map_or(Duration::ZERO, |start| start.elapsed());
        self.times[stage as usize].update(|time| time + elapsed);
        result
    }

    /// Parses and verifies.
    pub(super) fn load<'c>(&self, ir: &mut Ir<'c>, input: Input<'_>) -> Result<ModuleOp<'c>> {
        let ctx = ir.context();
        let file = || Position::new(self.settings.input_name.as_str(), 0, 0);
        let parse = || match input {
            Input::Text(source) => diagnostic::fail_on_errors(ctx, || ir.parse_unverified(source)),
            Input::Bytecode(bytes) => {
                ir.read_bytecode_unverified(bytes).map_err(|error| error.at(file()))
            }
        };
        let module = self.timed(Stage::Parse, parse)?;
        self.timed(Stage::Verify, || ir.verify(module)).map(|()| module)
    }

    /// Runs the passes, whose reports go to `log`.
    pub(super) fn transform<'c>(
        &self,
        ir: &mut Ir<'c>,
        module: ModuleOp<'c>,
        log: &mut dyn FnMut(&str),
    ) -> Result {
        if self.settings.dump_pipeline {
            log(&format!("{}\n\n", self.pipeline.outline()));
        }
        let revision = ir.revision();
        self.timed(Stage::Passes, || self.pipeline.run_with_log(ir, *module, log))?;
        // Printing relies on valid IR.
        if !self.settings.verify_each && ir.revision() != revision {
            self.timed(Stage::Verify, || ir.verify(module))?;
        }
        Ok(())
    }

    /// Runs the action, or makes the bytecode, if that is asked for.
    pub(super) fn act<'c>(&self, ir: &mut Ir<'c>, module: ModuleOp<'c>) -> Result<Product<'c>> {
        if let Some(version) = self.settings.bytecode_version {
            let encode = || module.to_bytecode_version(ir, version);
            return self.timed(Stage::Print, encode).map(Product::Bytecode);
        }
        let Some((action, options)) = self.action else { return Ok(Product::Module(module)) };
        self.timed(Stage::Print, || action.run(ir, module, options)).map(Product::Bytes)
    }

    pub(super) fn write<'c>(
        &self,
        ir: &Ir<'c>,
        product: Product<'c>,
        sink: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let module = match product {
            Product::Module(module) => module,
            Product::Bytecode(bytecode) => return bytecode.write_to(sink),
            Product::Bytes(bytes) => return sink.write_all(&bytes),
        };
        let text = module.display(ir).with(self.settings.print).assume_verified();
        self.timed(Stage::Print, || text.write_to(sink))?;
        sink.write_all(b"\n")
    }

    /// What the flags ask to be told at the end.
    pub(super) fn reports(&self) -> String {
        let (rule, title) = (format!("==={:-<73}===", ""), "... Pass statistics report ...");
        let statistics = || format!("{rule}\n{title:>55}\n{rule}\n{}\n", self.statistics);
        let timing = self.settings.timing.then(|| self.timing_report());
        self.settings.statistics.then(statistics).into_iter().chain(timing).collect()
    }

    fn timing_report(&self) -> String {
        let [parse, verify, passes, print] =
            self.times.each_ref().map(|time| time.get().as_secs_f64());
        let (each_pass, total) = (&self.pass_times, parse + verify + passes + print);
        let last = self.action.map_or("print", |(action, _)| &action.name);
        format!(
            "   seconds  stage (a nested pass is summed over its threads)\n\
             {parse:10.4}  parse\n\
             {verify:10.4}  verify\n\
             {passes:10.4}  passes, and verifying after them\n{each_pass}\
             {print:10.4}  {last}\n\
             {total:10.4}  total\n"
        )
    }
}

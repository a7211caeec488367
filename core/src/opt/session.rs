//! One run of the tool: read, split, process, write.

use super::arguments::{SPLIT_MARKER, Settings};
use super::flags::FlagUse;
use super::stages::Stages;
use super::{Opt, Streams, expectations, output};
use crate::builtin::ModuleOp;
use crate::ir::Ir;
use crate::text::Source;
use crate::{Context, Error, Result};
use std::io::{self, Write};

struct Session<'a> {
    tool: &'a Opt,
    settings: &'a Settings,
    stages: &'a Stages<'a>,
    flags: Vec<FlagUse<'a>>,
    name: String,
    text: String,
    errors: &'a mut (dyn Write + Send),
    has_failed: bool,
}

pub(super) fn run(tool: &Opt, settings: &Settings, streams: Streams<'_>) -> bool {
    let name = settings.input.as_ref().map_or("<stdin>".into(), |path| path.display().to_string());
    let stages = match Stages::new(tool, settings) {
        Ok(stages) => stages,
        Err(report) => {
            let _ = streams.errors.write_all(report.as_bytes());
            return false;
        }
    };
    let mut session = Session {
        tool,
        settings,
        stages: &stages,
        flags: Vec::new(),
        name,
        text: String::new(),
        errors: streams.errors,
        has_failed: false,
    };
    let ctx = match session.read_flags().and_then(|()| session.context()) {
        Ok(ctx) => ctx,
        Err(error) => {
            session.report(&error);
            return false;
        }
    };
    let written = if settings.show_dialects {
        let names: Vec<&str> = ctx.dialects().into_iter().map(|dialect| dialect.name()).collect();
        writeln!(streams.output, "Available Dialects: {}", names.join(","))
    } else if let Some(name) = &settings.document {
        match ctx.dialect(name) {
            Some(dialect) => {
                let page = dialect.reference().to_string();
                emit(settings, streams.output, |sink| sink.write_all(page.as_bytes()))
            }
            None => {
                session.report(&Error::new(format_args!(
                    "there is no dialect `{name}`: --show-dialects lists them"
                )));
                Ok(())
            }
        }
    } else {
        match session.read(streams.input) {
            Ok(text) => session.text = text,
            Err(error) => session.report(&error),
        }
        if session.has_failed { Ok(()) } else { session.process_all(ctx, streams.output) }
    };
    match written.and_then(|()| streams.output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let target = settings
                .output
                .as_ref()
                .map_or("the output".into(), |path| format!("`{}`", path.display()));
            session.report(&Error::new(format_args!("cannot write {target}: {error}")));
        }
        _ => {}
    }
    let _ = stages.write_timing(session.errors);
    !session.has_failed
}

impl Session<'_> {
    fn read_flags(&mut self) -> Result {
        for (flag, value) in &self.settings.flags {
            self.flags.push(FlagUse::read(&self.tool.flags[*flag], value)?);
        }
        Ok(())
    }

    fn context(&self) -> Result<Context> {
        let ctx = Context::new();
        ctx.set_threading(self.settings.threading);
        ctx.allow_unregistered_dialects(self.settings.allow_unregistered);
        self.tool.setup.iter().for_each(|step| step(&ctx));
        self.flags.iter().try_for_each(|flag| flag.apply(&ctx))?;
        Ok(ctx)
    }

    fn report(&mut self, error: &Error) {
        self.has_failed = true;
        let is_about = |name: &str| error.position().is_some_and(|position| position.file == name);
        let flag = self.flags.iter().find(|flag| is_about(&flag.name));
        let (name, text) = flag.map_or((&self.name, &self.text), |flag| (&flag.name, &flag.text));
        let _ = self.errors.write_all(error.render(name, text).as_bytes());
    }

    fn read(&self, input: &mut dyn io::Read) -> Result<String> {
        let mut bytes = Vec::new();
        let read = match &self.settings.input {
            Some(path) => std::fs::read(path).map(|contents| bytes = contents),
            None => input.read_to_end(&mut bytes).map(drop),
        };
        read.map_err(|error| Error::new(format_args!("cannot read `{}`: {error}", self.name)))?;
        Source::decode(&self.name, bytes)
    }

    /// Frees a file's text while the passes run. It is read again if an error has to quote it.
    fn transform_without_text<'c>(
        &mut self,
        ir: &mut Ir<'c>,
        module: ModuleOp<'c>,
    ) -> Result<ModuleOp<'c>> {
        let is_file = self.settings.input.as_ref().is_some_and(|path| path.is_file());
        if is_file {
            self.text = String::new();
        }
        let outcome = self.stages.transform(ir, module, self.errors);
        if is_file && outcome.is_err() {
            self.text = self.read(&mut io::empty()).unwrap_or_default();
        }
        outcome
    }

    fn process_all(&mut self, ctx: Context, stdout: &mut (dyn Write + Send)) -> io::Result<()> {
        let (settings, stages) = (self.settings, self.stages);
        if settings.split_marker.is_none() && !settings.verify_diagnostics {
            let mut ir = Ir::new(&ctx);
            let loaded = stages.load(&mut ir, Source::new(&self.name, &self.text));
            return match loaded.and_then(|module| self.transform_without_text(&mut ir, module)) {
                Ok(module) => {
                    self.text = String::new();
                    emit(settings, stdout, |sink| stages.print(&ir, module, sink))
                }
                Err(error) => {
                    self.report(&error);
                    Ok(())
                }
            };
        }
        // Whether there is any output for a file is known only after the last part.
        let (mut printed, mut problems, mut first) = (Vec::new(), Vec::new(), Some(ctx));
        for (index, part) in
            split(Source::new(&self.name, &self.text), settings.split_marker.as_deref()).enumerate()
        {
            if index > 0 {
                writeln!(printed, "{SPLIT_MARKER}")?;
            }
            let ctx = match first.take().map_or_else(|| self.context(), Ok) {
                Ok(ctx) => ctx,
                Err(error) => {
                    problems.push(error);
                    break;
                }
            };
            let mut ir = Ir::new(&ctx);
            let outcome = stages
                .load(&mut ir, part)
                .and_then(|module| stages.transform(&mut ir, module, self.errors));
            outcome.iter().try_for_each(|&module| stages.print(&ir, module, &mut printed))?;
            let problems = match settings.verify_diagnostics {
                true => expectations::check(part, outcome.as_ref().err()),
                false => outcome.err().into_iter().collect(),
            };
            for problem in problems {
                self.has_failed = true;
                let _ = self.errors.write_all(problem.render(&self.name, &self.text).as_bytes());
            }
        }
        if self.has_failed && settings.output.is_some() {
            Ok(())
        } else {
            emit(settings, stdout, |sink| sink.write_all(&printed))
        }
    }
}

/// Writes to where the output goes.
fn emit(
    settings: &Settings,
    stdout: &mut (dyn Write + Send),
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    match &settings.output {
        Some(path) => output::write_file(path, write),
        None => write(stdout),
    }
}

/// The parts between lines that start with the marker, and have no further dash.
fn split<'s>(whole: Source<'s>, marker: Option<&'s str>) -> impl Iterator<Item = Source<'s>> {
    let is_marker = move |line: &str| {
        marker
            .and_then(|marker| line.trim_start().strip_prefix(marker))
            .is_some_and(|rest| !rest.starts_with('-'))
    };
    let mut rest = Some(whole);
    std::iter::from_fn(move || {
        let part = rest.take()?;
        let mut end = 0;
        for (number, line) in (part.first_line..).zip(part.text.split_inclusive('\n')) {
            if is_marker(line) {
                rest = Some(Source {
                    text: &part.text[end + line.len()..],
                    first_line: number + 1,
                    ..part
                });
                break;
            }
            end += line.len();
        }
        Some(Source { text: &part.text[..end], ..part })
    })
}

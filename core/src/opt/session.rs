//! One run of the tool: read, split, process, write.

use super::arguments::{Query, Settings};
use super::flags::FlagUse;
use super::report::Reporter;
use super::stages::{Input, Product, Stages};
use super::{Opt, Streams, expectations, or_unreadable, output, round_trip};
use crate::builtin::ModuleOp;
use crate::bytecode::is_bytecode;
use crate::diagnostic;
use crate::ir::Ir;
use crate::text::Source;
use crate::{Context, Error, Result};
use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Write};

/// The input as it was read.
enum Contents<'a> {
    /// It is owned if the reporter does not need it.
    Text(Cow<'a, str>),
    Bytecode(Vec<u8>),
}

impl Contents<'_> {
    fn whole<'s>(&'s self, name: &'s str) -> Input<'s> {
        match self {
            Self::Text(text) => Input::Text(Source::new(name, text)),
            Self::Bytecode(bytes) => Input::Bytecode(bytes),
        }
    }
}

struct Session<'a, 'r> {
    tool: &'a Opt,
    settings: &'a Settings,
    stages: &'r Stages<'a>,
    flags: Vec<FlagUse<'a>>,
    reporter: &'r mut Reporter<'a>,
}

pub(super) fn run(tool: &Opt, settings: &Settings, streams: Streams<'_>) -> bool {
    // The reporter quotes it, and input from a pipe cannot be read again.
    let mut piped_text = String::new();
    let mut reporter = Reporter::new(settings, streams.errors);
    let stages = match Stages::new(tool, settings) {
        Ok(stages) => stages,
        Err((error, source)) => {
            reporter.add_source(&source.name, source.text);
            reporter.fail(error);
            return false;
        }
    };
    let mut session =
        Session { tool, settings, stages: &stages, flags: Vec::new(), reporter: &mut reporter };
    if let Err(error) = session.run(streams.input, &mut piped_text, streams.output) {
        reporter.fail(error);
    }
    reporter.log(&stages.reports());
    !reporter.has_failed()
}

impl<'a> Session<'a, '_> {
    fn run(
        &mut self,
        stdin: &mut dyn Read,
        piped_text: &'a mut String,
        stdout: &mut (dyn Write + Send),
    ) -> Result {
        let settings = self.settings;
        for (flag, value) in &settings.flags {
            let flag = FlagUse::read(&self.tool.flags[*flag], value)?;
            self.reporter.add_source(&flag.name, flag.text.clone());
            self.flags.push(flag);
        }
        let ctx = self.context()?;
        let written = match &settings.query {
            Some(query) => {
                let answer = self.answer(&ctx, query)?;
                emit(settings, stdout, |sink| sink.write_all(answer.as_bytes()))
            }
            None => {
                let contents = self.read(stdin, piped_text)?;
                match settings.split_marker.is_some() || settings.verify_diagnostics.is_some() {
                    true => self.process_parts(ctx, &contents, stdout),
                    false => self.process_whole(&ctx, contents, stdout),
                }
            }
        };
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let path = settings.output.as_ref().map(|path| format!("`{}`", path.display()));
                let target = path.as_deref().unwrap_or("the output");
                Err(Error::new(format_args!("cannot write {target}: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn context(&self) -> Result<Context> {
        let ctx = Context::new();
        self.settings.threads.inspect(|&count| ctx.set_thread_count(count));
        ctx.allow_unregistered_dialects(self.settings.allow_unregistered);
        ctx.trace_patterns(self.settings.trace_patterns);
        self.reporter.listen_to(&ctx);
        self.tool.setup.iter().for_each(|step| step(&ctx));
        self.flags.iter().try_for_each(|flag| flag.apply(&ctx))?;
        Ok(ctx)
    }

    fn answer(&self, ctx: &Context, query: &Query) -> Result<String> {
        Ok(match query {
            Query::Dialects => {
                let names: Vec<&str> = ctx.dialects().into_iter().map(|each| each.name()).collect();
                format!("Available Dialects: {}\n", names.join(","))
            }
            Query::Passes => self.tool.pass_list(),
            Query::Reference(name) => {
                let problem =
                    format_args!("there is no dialect `{name}`: --show-dialects lists them");
                ctx.dialect(name).ok_or_else(|| Error::new(problem))?.reference().to_string()
            }
        })
    }

    fn read(&mut self, stdin: &mut dyn Read, piped_text: &'a mut String) -> Result<Contents<'a>> {
        let (name, path) = (&self.settings.input_name, self.settings.input.as_deref());
        let mut piped = Vec::new();
        let bytes = path.map_or_else(|| stdin.read_to_end(&mut piped).map(|_| piped), fs::read);
        let bytes = or_unreadable(name, bytes)?;
        if is_bytecode(&bytes) {
            return Ok(Contents::Bytecode(bytes));
        }
        let text = Source::decode(name, bytes)?;
        if let Some(path) = path.filter(|path| path.is_file()) {
            self.reporter.add_unread_input(path);
            return Ok(Contents::Text(text.into()));
        }
        *piped_text = text;
        let text: &'a str = piped_text;
        self.reporter.add_source(name, text);
        Ok(Contents::Text(text.into()))
    }

    fn load<'c>(&self, ir: &mut Ir<'c>, input: Input<'_>) -> Result<ModuleOp<'c>> {
        let module = self.stages.load(ir, input)?;
        if self.settings.verify_roundtrip {
            round_trip::check(ir, module, &|| self.context())?;
        }
        Ok(module)
    }

    fn transform<'c>(&mut self, ir: &mut Ir<'c>, module: ModuleOp<'c>) -> Result<Product<'c>> {
        self.reporter.flush();
        self.stages.transform(ir, module, &mut |text| self.reporter.log(text))?;
        self.reporter.flush();
        self.stages.act(ir, module)
    }

    /// Frees the input before the passes run, and never holds the whole printed IR.
    fn process_whole(
        &mut self,
        ctx: &Context,
        contents: Contents<'_>,
        stdout: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let mut ir = Ir::new(ctx);
        let loaded = self.load(&mut ir, contents.whole(&self.settings.input_name));
        drop(contents);
        match loaded.and_then(|module| self.transform(&mut ir, module)) {
            Ok(_) if self.reporter.has_failed() => {}
            Ok(product) => {
                emit(self.settings, stdout, |sink| self.stages.write(&ir, product, sink))?
            }
            Err(error) => self.reporter.fail_in(ctx, error),
        }
        Ok(())
    }

    /// Whether there is any output for a file is known only after the last part.
    fn process_parts(
        &mut self,
        ctx: Context,
        contents: &Contents<'_>,
        stdout: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let settings = self.settings;
        let (mut printed, mut first) = (Vec::new(), Some(ctx));
        let parts = match contents.whole(&settings.input_name) {
            Input::Text(text) => {
                split(text, settings.split_marker.as_deref()).map(Input::Text).collect()
            }
            bytecode => vec![bytecode],
        };
        for part in parts {
            if first.is_none() {
                writeln!(printed, "{}", settings.output_split_marker)?;
            }
            match first.take().map_or_else(|| self.context(), Ok) {
                Ok(ctx) => self.process_part(&ctx, part, &mut printed)?,
                Err(error) => self.reporter.fail(error),
            }
        }
        if self.reporter.has_failed() && settings.output.is_some() {
            return Ok(());
        }
        emit(settings, stdout, |sink| sink.write_all(&printed))
    }

    fn process_part(
        &mut self,
        ctx: &Context,
        part: Input<'_>,
        printed: &mut Vec<u8>,
    ) -> io::Result<()> {
        let (mut ir, strictness) = (Ir::new(ctx), self.settings.verify_diagnostics);
        let mut process = || self.load(&mut ir, part).and_then(|op| self.transform(&mut ir, op));
        let product = match strictness {
            None => process().map_err(|error| self.reporter.fail_in(ctx, error)),
            Some(strictness) => {
                let (product, diagnostics) =
                    diagnostic::capture(ctx, || process().map_err(|error| ctx.emit(error)));
                let comments = match part {
                    Input::Text(source) => source,
                    Input::Bytecode(_) => Source::new(&self.settings.input_name, ""),
                };
                self.reporter.report(expectations::check(comments, &diagnostics, strictness));
                product
            }
        };
        product.map_or(Ok(()), |product| self.stages.write(&ir, product, printed))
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

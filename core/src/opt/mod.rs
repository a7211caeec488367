//! A command-line tool like `mlir-opt` for your dialects, with its flags. Needs the feature `opt`.
//!
//! ```no_run
//! # use dialekt::prelude::*;
//! # dialect! { Poly("poly") {} }
//! fn main() -> std::process::ExitCode {
//!     dialekt::opt::Opt::new("poly-opt").dialect::<Poly>().main()
//! }
//! ```

mod action;
mod arguments;
mod expectations;
mod flags;
mod output;
mod report;
mod round_trip;
mod session;
mod stages;

pub use action::{Action, ActionContext};

use crate::context::Dialect;
use crate::pass::{Pass, PassRegistry, ViewOpGraph};
use crate::text::Source;
use crate::{Context, Error, Result};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

type Setup = Box<dyn Fn(&Context) + Send + Sync>;

/// The tool: its name, dialects and passes.
pub struct Opt {
    name: String,
    version: String,
    setup: Vec<Setup>,
    flags: Vec<flags::Flag>,
    actions: Vec<Action>,
    passes: PassRegistry,
}

/// The standard streams of one run.
pub struct Streams<'s> {
    /// Read when no file is named, or `-` is.
    pub input: &'s mut dyn Read,
    /// Gets the IR or the output of an action, unless `-o` names a file.
    pub output: &'s mut (dyn Write + Send),
    /// Gets the diagnostics.
    pub errors: &'s mut (dyn Write + Send),
}

impl Opt {
    /// A tool with the builtin dialect and the built-in passes.
    pub fn new(name: &str) -> Self {
        let tool = Self {
            name: name.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            setup: Vec::new(),
            flags: Vec::new(),
            actions: Vec::new(),
            passes: PassRegistry::new(),
        };
        tool.dialect::<crate::builtin::Builtin>().pass(ViewOpGraph::default())
    }

    /// Sets what `--version` prints. The default is the version of dialekt.
    #[must_use]
    pub fn version(self, version: &str) -> Self {
        Self { version: version.into(), ..self }
    }

    /// Adds a dialect.
    #[must_use]
    pub fn dialect<D: Dialect>(self) -> Self {
        self.setup(|ctx| _ = ctx.load::<D>())
    }

    /// Adds a step that prepares each context: to load dialects, or to attach interfaces.
    #[must_use]
    pub fn setup(mut self, step: impl Fn(&Context) + Send + Sync + 'static) -> Self {
        self.setup.push(Box::new(step));
        self
    }

    /// Adds a pass, as the flag `--NAME` and for `--pass-pipeline`. It replaces one of the same name.
    #[must_use]
    pub fn pass(mut self, pass: impl Pass + 'static) -> Self {
        self.passes.add(pass);
        self
    }

    /// Runs with the process's arguments and streams.
    pub fn main(&self) -> ExitCode {
        let streams = Streams {
            input: &mut io::stdin(),
            output: &mut io::stdout(),
            errors: &mut io::stderr(),
        };
        let has_color = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        if self.run_in_color(std::env::args_os().skip(1).collect(), streams, has_color) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }

    /// Runs with these arguments, which do not start with the tool's name. Returns whether it succeeded.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        streams: Streams<'_>,
    ) -> bool {
        self.run_in_color(arguments.into_iter().map(Into::into).collect(), streams, false)
    }

    /// `has_color` holds unless `--color` says otherwise.
    fn run_in_color(
        &self,
        arguments: Vec<OsString>,
        streams: Streams<'_>,
        has_color: bool,
    ) -> bool {
        match arguments::parse(self, arguments, has_color) {
            Ok(settings) => session::run(self, &settings, streams),
            Err(error) => {
                let stream = if error.use_stderr() { streams.errors } else { streams.output };
                let _ = write!(stream, "{error}");
                !error.use_stderr()
            }
        }
    }

    /// What `--list-passes` prints.
    fn pass_list(&self) -> String {
        let mut passes: Vec<_> = self.passes.passes().iter().collect();
        passes.sort_by_key(|pass| pass.name());
        let entry = |pass: &Arc<dyn Pass>| {
            let help = arguments::pass_help(&**pass).replace('\n', "\n    ");
            format!("  --{} - {help}\n", pass.name())
        };
        std::iter::once("Passes:\n".to_owned()).chain(passes.into_iter().map(entry)).collect()
    }
}

fn read_file(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    Source::decode(&name, or_unreadable(&name, std::fs::read(path))?)
}

fn or_unreadable(name: &str, read: io::Result<Vec<u8>>) -> Result<Vec<u8>> {
    read.map_err(|error| Error::new(format_args!("cannot read `{name}`: {error}")))
}

//! The command line, in `mlir-opt`'s spelling.

use super::Opt;
use super::action::{Action, ActionOption, OptionValues};
use super::expectations::Strictness;
use crate::bytecode;
use crate::diagnostic::Severity;
use crate::pass::{OptionInfo, Pass, PassFilter, PrintIr};
use crate::text::PrintOptions;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use std::any::Any;
use std::ffi::OsString;
use std::path::PathBuf;

pub(super) struct Settings {
    /// Nothing for the standard streams.
    pub(super) input: Option<PathBuf>,
    pub(super) output: Option<PathBuf>,
    /// What locations call the input.
    pub(super) input_name: String,
    pub(super) query: Option<Query>,
    /// The index of the action that replaces printing, with its options.
    pub(super) action: Option<(usize, OptionValues)>,
    pub(super) print: PrintOptions,
    /// The version of the bytecode that replaces text.
    pub(super) bytecode_version: Option<u64>,
    pub(super) allow_unregistered: bool,
    pub(super) split_marker: Option<String>,
    pub(super) output_split_marker: String,
    pub(super) verify_diagnostics: Option<Strictness>,
    pub(super) verify_roundtrip: bool,
    pub(super) least_severity: Severity,
    pub(super) color: bool,
    pub(super) threads: Option<usize>,
    /// The uses of the tool's own flags in order: each flag's index with its value.
    pub(super) flags: Vec<(usize, OsString)>,
    /// The pass flags in order: each name with its options.
    pub(super) passes: Vec<(String, String)>,
    pub(super) pipeline: Option<String>,
    pub(super) verify_each: bool,
    pub(super) dumps: Option<PrintIr>,
    pub(super) dump_pipeline: bool,
    pub(super) trace_patterns: bool,
    pub(super) statistics: bool,
    pub(super) timing: bool,
}

/// A question about the tool, which it answers in place of reading an input.
pub(super) enum Query {
    Dialects,
    Passes,
    /// The reference of the dialect with this name.
    Reference(String),
}

const SPLIT_MARKER: &str = "// -----";
const MAX_THREADS: i64 = 1024;

/// An option that needs a value.
fn valued(name: &str, value_name: &'static str, help: &str) -> Arg {
    Arg::new(name.to_owned()).long(name.to_owned()).value_name(value_name).help(help.to_owned())
}

/// An option whose value, if it has one, follows `=`.
fn optional(name: &str, value_name: &'static str, implied: &'static str, help: &str) -> Arg {
    let arg = valued(name, value_name, help);
    arg.num_args(0..=1).require_equals(true).default_missing_value(implied)
}

fn switch(name: &str, help: &str) -> Arg {
    let arg = optional(name, "BOOL", "true", help);
    arg.value_parser(BoolishValueParser::new()).hide_possible_values(true)
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(|given| {
        choices.iter().find(|&&(name, _)| name == given).expect("it is a possible value").1
    })
}

fn input_and_output() -> Vec<Arg> {
    let path = |name| Arg::new(name).value_parser(value_parser!(PathBuf)).value_name("FILE");
    vec![
        path("input").help("The input; standard input if absent or `-`"),
        path("output").short('o').help("The output, which a failed run leaves as it was"),
        switch(
            "allow-unregistered-dialect",
            "Keep ops, types and attributes of unknown dialects unchanged",
        ),
        switch("emit-bytecode", "Write bytecode in place of text"),
        valued("emit-bytecode-version", "N", "The version of that bytecode; the newest by default")
            .value_parser(value_parser!(u64).range(..=bytecode::VERSION)),
        switch("mlir-print-op-generic", "Print every op in generic form"),
        switch("mlir-print-debuginfo", "Print locations"),
        switch("mlir-print-local-scope", "Print no aliases"),
        valued("mlir-elide-elementsattrs-if-larger", "N", "Leave out the data of larger constants")
            .value_parser(value_parser!(u64)),
        optional(
            "split-input-file",
            "MARKER",
            SPLIT_MARKER,
            "Treat the parts between `// -----` lines as separate inputs",
        ),
        valued("output-split-marker", "MARKER", "The line between the outputs of two parts"),
    ]
}

fn diagnostics() -> Vec<Arg> {
    use Strictness::{All, OnlyExpected};
    vec![
        optional(
            "verify-diagnostics",
            "WHICH",
            "all",
            "Check the diagnostics against `// expected-error {{...}}` comments",
        )
        .value_parser(one_of(&[("all", All), ("only-expected", OnlyExpected)])),
        switch("verify-roundtrip", "Check that the input reads back the same when it is printed"),
        valued("mlir-diagnostic-verbosity-level", "LEVEL", "The least that is reported")
            .value_parser(one_of(&[
                ("errors", Severity::Error),
                ("warnings", Severity::Warning),
                ("remarks", Severity::Remark),
            ])),
        optional(
            "color",
            "WHEN",
            "always",
            "Colour diagnostics: always, never, or auto for a terminal",
        )
        .value_parser(|text: &str| match text.to_lowercase().as_str() {
            "always" | "true" | "1" => Ok(Some(true)),
            "never" | "false" | "0" => Ok(Some(false)),
            "auto" => Ok(None),
            _ => Err("expected `always`, `never` or `auto`"),
        }),
    ]
}

fn running() -> Vec<Arg> {
    vec![
        valued(
            "pass-pipeline",
            "PIPELINE",
            "The passes to run, as in `builtin.module(func.func(cse),symbol-dce)`",
        )
        .short('p'),
        switch("verify-each", "Verify after each pass, as by default; if not, after the last"),
        valued("threads", "N", "Use this many threads; the output is the same")
            .value_parser(value_parser!(u16).range(1..=MAX_THREADS)),
        switch("mlir-disable-threading", "Use one thread"),
    ]
}

fn watching(tool: &Opt) -> Vec<Arg> {
    let passes = |name, help| {
        let names = tool.passes.passes().iter().map(|pass| pass.name().to_owned());
        let arg = valued(name, "PASS,...", help).action(ArgAction::Append).value_delimiter(',');
        arg.value_parser(PossibleValuesParser::new(names)).hide_possible_values(true)
    };
    vec![
        passes("mlir-print-ir-before", "Print the IR before these passes"),
        passes("mlir-print-ir-after", "Print the IR after these passes"),
        switch("mlir-print-ir-before-all", "Print the IR before each pass"),
        switch("mlir-print-ir-after-all", "Print the IR after each pass"),
        switch("mlir-print-ir-after-change", "Print it only after a pass that has changed it"),
        switch("mlir-print-ir-after-failure", "Print it only after a pass that has failed"),
        switch("mlir-print-ir-module-scope", "Print the whole module, also for a nested pass"),
        switch("dump-pass-pipeline", "Print the pipeline before it runs"),
        switch("trace-patterns", "Remark on each pattern that applies, and on why others decline"),
        switch("mlir-pass-statistics", "Print what each pass has counted"),
        switch("mlir-timing", "Print the time of each stage and pass"),
    ]
}

fn queries() -> Vec<Arg> {
    vec![
        switch("show-dialects", "List the dialects"),
        switch("list-passes", "List the passes and their options"),
        valued("gen-dialect-doc", "NAME", "Write a dialect's reference in Markdown"),
    ]
}

/// What the pass does, and then a line for each option.
pub(super) fn pass_help(pass: &dyn Pass) -> String {
    let mut help = pass.description().to_owned();
    for OptionInfo { name, description, hint, value, is_positional } in pass.options() {
        let key = if is_positional { format!("[{name}=]") } else { format!("{name}=") };
        let default = value.map(|value| format!(" [default: {value}]")).unwrap_or_default();
        help += &format!("\n  {key}{hint}: {}{default}", description.replace('\n', " "));
    }
    help
}

fn flag_id(name: &str) -> String {
    format!("flag {name}")
}

fn pass_id(name: &str) -> String {
    format!("pass {name}")
}

fn action_id(name: &str) -> String {
    format!("action {name}")
}

/// The flag of an action, and then its options.
fn action_flags(action: &Action) -> impl Iterator<Item = Arg> {
    let options = action.options.iter().map(|ActionOption { name, value_name, help }| {
        let arg = match value_name {
            Some(value_name) => valued(name, value_name, help).action(ArgAction::Append),
            None => switch(name, help),
        };
        let letter = name.parse::<char>().ok().filter(|&letter| !"ophV".contains(letter));
        arg.id(action_id(name)).short(letter)
    });
    std::iter::once(switch(&action.name, &action.help).id(action_id(&action.name))).chain(options)
}

fn command(tool: &Opt) -> Command {
    let passes = tool.passes.passes().iter().map(|pass| {
        optional(pass.name(), "OPTIONS", "", &pass_help(&**pass))
            .id(pass_id(pass.name()))
            .action(ArgAction::Append)
            .conflicts_with("pass-pipeline")
    });
    let flags = tool.flags.iter().map(|flag| {
        valued(&flag.name, if flag.names_file { "FILE" } else { "VALUE" }, &flag.help)
            .id(flag_id(&flag.name))
            .action(ArgAction::Append)
            .value_parser(value_parser!(OsString))
    });
    let mut command = Command::new(tool.name.clone())
        .version(tool.version.clone())
        .about("Reads MLIR text or bytecode, verifies it, runs passes on it, and prints it.")
        .after_help("Options can be written with one dash or two.")
        .no_binary_name(true)
        .args_override_self(true)
        .args(flags);
    for (heading, args) in [
        ("Passes, run in the order given", passes.collect()),
        ("In place of printing", tool.actions.iter().flat_map(action_flags).collect()),
        ("Running passes", running()),
        ("Input and output", input_and_output()),
        ("Diagnostics", diagnostics()),
        ("Watching passes, on standard error", watching(tool)),
        ("Questions, answered in place of a run", queries()),
    ] {
        for arg in args {
            // A tool's own flags and passes keep their names.
            let is_taken = |long| command.get_arguments().any(|old| old.get_long() == Some(long));
            if !arg.get_long().is_some_and(is_taken) {
                command = command.arg(arg.help_heading(heading));
            }
        }
    }
    command
}

/// Gives a long option two dashes, and `-o` and `-p` one. So `-once` is never `-o nce`.
fn with_usual_dashes(argument: OsString) -> OsString {
    let bytes = argument.as_encoded_bytes();
    let name = bytes.split(|&byte| byte == b'=').next().unwrap_or(bytes);
    match (name, argument.to_str()) {
        (b"--o" | b"--p", Some(text)) => text[1..].into(),
        ([b'-', first, _, ..], _) if *first != b'-' => ["-".into(), argument].into_iter().collect(),
        _ => argument,
    }
}

/// What was given. A built-in option whose name the tool has taken counts as absent.
struct Given(ArgMatches);

impl Given {
    fn one<T: Any + Clone + Send + Sync>(&self, id: &str) -> Option<T> {
        self.0.try_get_one(id).ok()?.cloned()
    }

    fn all<T: Any + Clone + Send + Sync>(&self, id: &str) -> Vec<T> {
        self.0.try_get_many(id).ok().flatten().into_iter().flatten().cloned().collect()
    }

    fn is_on(&self, id: &str) -> bool {
        self.one(id) == Some(true)
    }

    fn text(&self, id: &str) -> Option<String> {
        self.one(id).filter(|text: &String| !text.is_empty())
    }

    fn path(&self, id: &str) -> Option<PathBuf> {
        self.one(id).filter(|path: &PathBuf| path.as_os_str() != "-")
    }

    /// The uses of several options, each with its key, in the order of the command line.
    fn in_order<K: Clone, T: Any + Clone + Send + Sync>(
        &self,
        options: impl Iterator<Item = (K, String)>,
    ) -> Vec<(K, T)> {
        let mut uses = std::collections::BTreeMap::new();
        for (key, id) in options {
            let values = self.all(&id).into_iter().map(|value| (key.clone(), value));
            uses.extend(self.0.indices_of(&id).into_iter().flatten().zip(values));
        }
        uses.into_values().collect()
    }

    fn action(&self, actions: &[Action]) -> Result<Option<(usize, OptionValues)>, String> {
        let is_chosen = |&index: &usize| self.is_on(&action_id(&actions[index].name));
        let mut chosen = (0..actions.len()).filter(is_chosen);
        let index = chosen.next();
        if let Some((first, second)) = index.zip(chosen.next()) {
            let [first, second] = [first, second].map(|index| &actions[index].name);
            return Err(format!("--{first} cannot be used with --{second}"));
        }
        let mut options = OptionValues::new();
        for ActionOption { name, .. } in actions.iter().flat_map(|action| &action.options) {
            let values = self.all(&action_id(name));
            if values.is_empty() && !self.is_on(&action_id(name)) {
                continue;
            }
            let takes_it = |action: &&Action| action.options.iter().any(|it| it.name == *name);
            if index.map(|index| &actions[index]).filter(takes_it).is_none() {
                let takers = actions.iter().filter(takes_it).map(|action| action.name.as_str());
                return Err(format!("--{name} needs --{}", Vec::from_iter(takers).join(" or --")));
            }
            options.insert(name.clone(), values);
        }
        Ok(index.map(|index| (index, options)))
    }

    fn bytecode_version(&self, action: Option<&Action>) -> Result<Option<u64>, String> {
        let version = self.one("emit-bytecode-version");
        if !self.is_on("emit-bytecode") {
            return version
                .map_or(Ok(None), |_| Err("--emit-bytecode-version needs --emit-bytecode".into()));
        }
        // A file holds one module.
        let split = self.text("split-input-file").map(|_| "split-input-file");
        match action.map(|action| action.name.as_str()).or(split) {
            Some(other) => Err(format!("--emit-bytecode cannot be used with --{other}")),
            None => Ok(version.or(Some(bytecode::VERSION))),
        }
    }

    fn query(&self) -> Option<Query> {
        let dialects = self.is_on("show-dialects").then_some(Query::Dialects);
        let passes = self.is_on("list-passes").then_some(Query::Passes);
        dialects.or(passes).or(self.one("gen-dialect-doc").map(Query::Reference))
    }

    fn dumps(&self, options: PrintOptions) -> Option<PrintIr> {
        let only_after_change = self.is_on("mlir-print-ir-after-change");
        let only_after_failure = self.is_on("mlir-print-ir-after-failure");
        let filter = |id: &str, is_implied: bool| match self.all(id) {
            _ if self.is_on(&format!("{id}-all")) => PassFilter::All,
            names if !names.is_empty() => PassFilter::Named(names),
            _ if is_implied => PassFilter::All,
            _ => PassFilter::None,
        };
        let dumps = PrintIr {
            before: filter("mlir-print-ir-before", false),
            after: filter("mlir-print-ir-after", only_after_change || only_after_failure),
            only_after_change,
            only_after_failure,
            module_scope: self.is_on("mlir-print-ir-module-scope"),
            options,
        };
        (dumps.before != PassFilter::None || dumps.after != PassFilter::None).then_some(dumps)
    }
}

pub(super) fn parse(
    tool: &Opt,
    mut arguments: Vec<OsString>,
    has_color: bool,
) -> Result<Settings, clap::Error> {
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        *argument = with_usual_dashes(std::mem::take(argument));
    }
    let mut command = command(tool);
    let given = Given(command.try_get_matches_from_mut(arguments)?);
    let mut conflict = |problem| command.error(ErrorKind::ArgumentConflict, problem);
    let action = given.action(&tool.actions).map_err(&mut conflict)?;
    let chosen = action.as_ref().map(|&(index, _)| &tool.actions[index]);
    let bytecode_version = given.bytecode_version(chosen).map_err(conflict)?;
    let passes = tool.passes.passes().iter().map(|pass| (pass.name().into(), pass_id(pass.name())));
    let input = given.path("input");
    let print = PrintOptions {
        generic: given.is_on("mlir-print-op-generic"),
        debug_info: given.is_on("mlir-print-debuginfo"),
        local_scope: given.is_on("mlir-print-local-scope"),
        elide_elements_if_larger: given.one("mlir-elide-elementsattrs-if-larger"),
    };
    let threads = given.one::<u16>("threads").map(usize::from);
    Ok(Settings {
        input_name: input.as_ref().map_or("<stdin>".into(), |path| path.display().to_string()),
        input,
        output: given.path("output"),
        query: given.query(),
        action,
        bytecode_version,
        print,
        allow_unregistered: given.is_on("allow-unregistered-dialect"),
        split_marker: given.text("split-input-file"),
        output_split_marker: given.one("output-split-marker").unwrap_or(SPLIT_MARKER.into()),
        verify_diagnostics: given.one("verify-diagnostics"),
        verify_roundtrip: given.is_on("verify-roundtrip"),
        least_severity: given.one("mlir-diagnostic-verbosity-level").unwrap_or(Severity::Remark),
        color: given.one::<Option<bool>>("color").flatten().unwrap_or(has_color),
        threads: given.is_on("mlir-disable-threading").then_some(1).or(threads),
        flags: given.in_order(tool.flags.iter().map(|flag| flag_id(&flag.name)).enumerate()),
        passes: given.in_order(passes),
        pipeline: given.text("pass-pipeline"),
        verify_each: given.one("verify-each") != Some(false),
        dumps: given.dumps(print),
        dump_pipeline: given.is_on("dump-pass-pipeline"),
        trace_patterns: given.is_on("trace-patterns"),
        statistics: given.is_on("mlir-pass-statistics"),
        timing: given.is_on("mlir-timing"),
    })
}

//! The command line, in `mlir-opt`'s spelling.

use super::Opt;
use crate::text::PrintOptions;
use clap::{Arg, ArgAction, Command, value_parser};
use std::ffi::OsString;
use std::path::PathBuf;

pub(super) struct Settings {
    /// Nothing for the standard streams.
    pub(super) input: Option<PathBuf>,
    pub(super) output: Option<PathBuf>,
    pub(super) print: PrintOptions,
    pub(super) allow_unregistered: bool,
    pub(super) split_marker: Option<String>,
    pub(super) verify_diagnostics: bool,
    pub(super) show_dialects: bool,
    /// The dialect whose reference is asked for.
    pub(super) document: Option<String>,
    pub(super) threading: bool,
    /// The uses of the tool's own flags in order: each flag's index with its value.
    pub(super) flags: Vec<(usize, OsString)>,
    /// The pass flags in order: each name with its options.
    pub(super) passes: Vec<(String, String)>,
    pub(super) pipeline: Option<String>,
    pub(super) verify_each: bool,
    pub(super) print_after_all: bool,
    pub(super) timing: bool,
}

pub(super) const SPLIT_MARKER: &str = "// -----";

/// An option whose value, if it has one, follows `=`.
fn option(name: &str, help: &str, implied: &'static str) -> Arg {
    let arg = Arg::new(name.to_owned()).long(name.to_owned()).help(help.to_owned());
    arg.num_args(0..=1).require_equals(true).default_missing_value(implied)
}

fn switch(name: &str, help: &str) -> Arg {
    option(name, help, "true")
        .value_parser(clap::builder::BoolishValueParser::new())
        .value_name("BOOL")
        .hide_possible_values(true)
}

fn command(tool: &Opt) -> Command {
    let path =
        |name: &'static str| Arg::new(name).value_parser(value_parser!(PathBuf)).value_name("FILE");
    let passes = tool.passes.passes().iter().map(|pass| {
        option(pass.name(), pass.description(), "")
            .action(ArgAction::Append)
            .value_name("OPTIONS")
            .conflicts_with("pass-pipeline")
            .help_heading("Passes, run in the order given")
    });
    let flags = tool.flags.iter().map(|flag| {
        Arg::new(flag.name.clone())
            .long(flag.name.clone())
            .help(flag.help.clone())
            .action(ArgAction::Append)
            .value_parser(value_parser!(OsString))
            .value_name(if flag.names_file { "FILE" } else { "VALUE" })
    });
    Command::new(tool.name.clone())
        .version(tool.version.clone())
        .about("Reads MLIR text, verifies it, runs passes on it, and prints it.")
        .after_help("Options can be written with one dash or two.")
        .no_binary_name(true)
        .args_override_self(true)
        .args([
            path("input").help("The input; standard input if absent or `-`"),
            path("output").short('o').help("The output, which a failed run leaves as it was"),
            switch(
                "allow-unregistered-dialect",
                "Keep ops, types and attributes of unknown dialects unchanged",
            ),
            switch("mlir-print-op-generic", "Print every op in generic form"),
            switch("mlir-print-debuginfo", "Print locations"),
            switch("mlir-print-local-scope", "Print no aliases"),
            option(
                "split-input-file",
                "Treat the parts between `// -----` lines as separate inputs",
                SPLIT_MARKER,
            )
            .value_name("MARKER"),
            option(
                "verify-diagnostics",
                "Check the errors against `// expected-error {{...}}` comments",
                "all",
            )
            .value_parser(["all"])
            .hide_possible_values(true),
            switch("show-dialects", "List the dialects, and stop"),
            Arg::new("gen-dialect-doc")
                .long("gen-dialect-doc")
                .value_name("NAME")
                .help("Write a dialect's reference in Markdown, and stop"),
            switch("mlir-disable-threading", "Use one thread"),
            Arg::new("pass-pipeline")
                .long("pass-pipeline")
                .value_name("PIPELINE")
                .help("The passes to run, as in `builtin.module(func.func(cse),symbol-dce)`"),
            switch("verify-each", "Verify after each pass, as by default; if not, after the last"),
            switch("mlir-print-ir-after-all", "Print the IR to standard error after each pass"),
            switch("mlir-timing", "Print the time of each stage to standard error"),
        ])
        .args(flags)
        .args(passes)
}

/// Gives a second dash to each long option that has one only.
fn with_two_dashes(command: &Command, argument: OsString) -> OsString {
    let name = argument
        .to_str()
        .and_then(|text| text.strip_prefix('-'))
        .map(|rest| rest.split('=').next().unwrap_or(rest));
    let is_long = |name: &str| {
        let is_known = ["help", "version"].contains(&name)
            || command.get_arguments().any(|arg| arg.get_long() == Some(name));
        is_known || name.len() > 1 && !name.starts_with(['-', 'o'])
    };
    if !name.is_some_and(is_long) {
        return argument;
    }
    let mut longer = OsString::from("-");
    longer.push(argument);
    longer
}

pub(super) fn parse(
    tool: &Opt,
    arguments: impl Iterator<Item = OsString>,
) -> Result<Settings, clap::Error> {
    let command = command(tool);
    let arguments: Vec<OsString> =
        arguments.map(|argument| with_two_dashes(&command, argument)).collect();
    let matches = command.try_get_matches_from(arguments)?;
    let is_on = |name: &str| matches.get_one::<bool>(name) == Some(&true);
    let path = |name: &str| {
        matches.get_one::<PathBuf>(name).filter(|path| path.as_os_str() != "-").cloned()
    };
    let uses = tool.passes.passes().iter().map(|pass| pass.name()).flat_map(|name| {
        let options = matches.get_many::<String>(name).into_iter().flatten();
        let uses = options.map(|options| (name.to_owned(), options.clone()));
        matches.indices_of(name).into_iter().flatten().zip(uses)
    });
    let mut passes: Vec<_> = uses.collect();
    passes.sort_by_key(|&(index, _)| index);
    let flags = tool.flags.iter().enumerate().flat_map(|(flag, declared)| {
        let values = matches.get_many::<OsString>(&declared.name).into_iter().flatten();
        matches
            .indices_of(&declared.name)
            .into_iter()
            .flatten()
            .zip(values.map(move |value| (flag, value.clone())))
    });
    let mut flags: Vec<_> = flags.collect();
    flags.sort_by_key(|&(index, _)| index);
    Ok(Settings {
        flags: flags.into_iter().map(|(_, flag)| flag).collect(),
        input: path("input"),
        output: path("output"),
        print: PrintOptions {
            generic: is_on("mlir-print-op-generic"),
            debug_info: is_on("mlir-print-debuginfo"),
            local_scope: is_on("mlir-print-local-scope"),
            ..PrintOptions::default()
        },
        allow_unregistered: is_on("allow-unregistered-dialect"),
        split_marker: matches
            .get_one::<String>("split-input-file")
            .filter(|marker| !marker.is_empty())
            .cloned(),
        verify_diagnostics: matches.contains_id("verify-diagnostics"),
        show_dialects: is_on("show-dialects"),
        document: matches.get_one::<String>("gen-dialect-doc").cloned(),
        threading: !is_on("mlir-disable-threading"),
        passes: passes.into_iter().map(|(_, pass)| pass).collect(),
        pipeline: matches
            .get_one::<String>("pass-pipeline")
            .filter(|text| !text.is_empty())
            .cloned(),
        verify_each: matches.get_one::<bool>("verify-each") != Some(&false),
        print_after_all: is_on("mlir-print-ir-after-all"),
        timing: is_on("mlir-timing"),
    })
}

//! `dialekt-opt` as a process.
#![cfg(all(feature = "opt", feature = "func"))]

mod actions;
mod diagnostics;
mod output;
mod watching;

use dialekt::opt::{Opt, Streams};
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

const VALID: &str = "func.func private @f(i32)\n";
const PRINTED: &str = "module {\n  func.func private @f(i32)\n}\n\n";

fn start(arguments: &[&str]) -> Child {
    let mut tool = Command::new(env!("CARGO_BIN_EXE_dialekt-opt"));
    tool.args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The status, the output and the diagnostics.
fn finish(mut tool: Child, input: &str) -> (i32, String, String) {
    // A tool that does not read its input may be gone already.
    let _ = tool.stdin.take().unwrap().write_all(input.as_bytes());
    let done = tool.wait_with_output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    finish(start(arguments), input)
}

/// Whether a tool succeeds in this process, and its diagnostics.
fn run_tool(tool: &Opt, arguments: &[&str], input: &str) -> (bool, String) {
    let (output, mut errors) = (&mut Vec::new(), Vec::new());
    let streams = Streams { input: &mut input.as_bytes(), output, errors: &mut errors };
    (tool.run(arguments, streams), String::from_utf8(errors).unwrap())
}

fn scratch(name: &str, contents: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, contents).unwrap();
    path
}

#[test]
fn reads_a_file_or_standard_input() {
    let file = scratch("valid.mlir", VALID);
    for (arguments, input) in
        [(&[][..], VALID), (&["-", "-o", "-"], VALID), (&[file.to_str().unwrap()], "")]
    {
        assert_eq!(run(arguments, input), (0, PRINTED.into(), String::new()));
    }
    let (status, _, errors) = run(&["no-such-file.mlir"], "");
    assert!(
        status == 1 && errors.starts_with("error: cannot read `no-such-file.mlir`"),
        "{errors}"
    );
}

#[test]
fn options_take_one_dash_or_two() {
    let input = "\"demo.op\"() {map = affine_map<(d) -> (d)>} : () -> ()";
    let flags = [
        "allow-unregistered-dialect",
        "mlir-print-op-generic",
        "mlir-print-debuginfo",
        "mlir-print-local-scope",
        "mlir-disable-threading",
    ];
    let with = |dashes: &str| {
        run(&flags.map(|flag| format!("{dashes}{flag}")).each_ref().map(String::as_str), input)
    };
    assert_eq!(with("-"), with("--"));
    let expected = "\"builtin.module\"() ({\n  \"demo.op\"() {map = affine_map<(d0) -> (d0)>} : () -> () loc(\"<stdin>\":1:1)\n}) : () -> () loc(\"<stdin>\":0:0)\n";
    assert_eq!(with("-").1, expected);
    assert_eq!(run(&["--allow-unregistered-dialect=false"], input).0, 1);
}

#[test]
fn answers_questions_about_itself() {
    assert!(run(&["-help"], "").1.contains("--split-input-file"));
    assert_eq!(run(&["--version"], "").1, format!("dialekt-opt {}\n", env!("CARGO_PKG_VERSION")));
    assert!(run(&["--show-dialects"], "").1.contains("builtin,"));
    let (status, output, errors) = run(&["-canonicalise"], "");
    assert!(status == 1 && output.is_empty() && errors.contains("--canonicalize"), "{errors}");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut tool = start(&[]);
    drop(tool.stdout.take());
    assert_eq!(finish(tool, VALID), (0, String::new(), String::new()));
}

#[test]
fn parts_are_separate_inputs_with_the_lines_of_the_whole() {
    let (status, output, errors) =
        run(&["--split-input-file"], &format!("{VALID}// -----\r\nnonsense\n// -----\n{VALID}"));
    assert_eq!((status, output), (1, format!("{PRINTED}// -----\n// -----\n{PRINTED}")));
    assert!(errors.starts_with("<stdin>:3:1: error: "), "{errors}");
}

#[test]
fn writes_the_reference_of_a_dialect() {
    let (status, page, _) = run(&["--gen-dialect-doc=func"], "");
    assert_eq!(status, 0);
    for part in [
        "# The `func` dialect\n\nFunctions, calls and returns.\n\n## Operations\n\n### `func.call`\n",
        "```text\nfunc.return attr-dict ($values^ `:` type($values))?\n```",
        "| `values` | variadic operand: any type | The function's results. |",
        "Traits: `Pure`, `ReturnLike`, `HasParent<FuncOp>`.",
        "Interfaces: `Call`, `SymbolUser`.",
    ] {
        assert!(page.contains(part), "{part} is not in:\n{page}");
    }
    let (status, _, errors) = run(&["--gen-dialect-doc=fun"], "");
    assert!(status == 1 && errors.contains("there is no dialect `fun`"), "{errors}");
}

#[test]
fn a_bad_pipeline_or_option_is_shown_with_a_caret() {
    let (status, output, errors) = run(&["--pass-pipeline=builtin.module(cse,)"], VALID);
    assert_eq!((status, output.as_str()), (1, ""));
    assert!(errors.starts_with("--pass-pipeline:1:20: error: "), "{errors}");
    assert!(errors.ends_with("\nbuiltin.module(cse,)\n                   ^\n"), "{errors}");
    let (status, _, errors) = run(&["--canonicalize=max-iterations=2 fast"], VALID);
    assert_eq!(status, 1);
    assert!(errors.starts_with("--canonicalize:1:18: error: `canonicalize` has no option `fast`"));
    assert_eq!(run(&["--cse", "--pass-pipeline=any(cse)"], VALID).0, 1);
}

#[test]
fn an_unknown_flag_is_never_a_short_one_with_a_value() {
    for flag in ["-one-shot-bufferize", "-print-nothing"] {
        let (status, _, errors) = run(&[flag], VALID);
        assert!(
            status == 1 && errors.contains(&format!("unexpected argument '-{flag}'")),
            "{errors}"
        );
    }
    for flags in [&["-p", "any(symbol-dce)"][..], &["-p=any(symbol-dce)"], &["--p=any(symbol-dce)"]]
    {
        assert_eq!(run(flags, VALID).1, "module {\n}\n\n");
    }
}

#[test]
fn parts_are_joined_by_the_output_marker() {
    let flags = ["--split-input-file=// +", "--output-split-marker=// next"];
    let (_, output, _) = run(&flags, &format!("{VALID}// +\n{VALID}"));
    assert_eq!(output, format!("{PRINTED}// next\n{PRINTED}"));
}

#[test]
fn a_flag_of_the_tool_replaces_a_built_in_one() {
    let tool = dialekt_dialects::tool().flag("color", "", |_, value| dialekt::bail!("got {value}"));
    assert_eq!(run_tool(&tool, &["--color=teal"], ""), (false, "error: got teal\n".into()));
}

#[test]
fn large_constants_can_be_left_out() {
    let input = "module attributes {t.a = dense<[7, 8]> : tensor<2xi8>} {}";
    for (limit, is_shown) in [("1", false), ("2", true)] {
        let (status, output, _) = run(&["--mlir-elide-elementsattrs-if-larger", limit], input);
        assert!(status == 0 && output.contains("[7, 8]") == is_shown, "{output}");
    }
}

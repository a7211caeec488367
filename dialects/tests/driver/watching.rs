//! The flags that show what passes do.

use super::{PRINTED, VALID, run, run_tool};
use dialekt::pass::from_fn;
use dialekt::prelude::*;

/// `cse` changes `@f` alone.
const TWO: &str = "func.func @f(%x: i32) -> (i32, i32) {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  return %0, %1 : i32, i32
}
func.func private @g()
";

fn headings(errors: &str) -> Vec<&str> {
    let lines = errors.lines().filter_map(|line| line.strip_prefix("// -----// IR Dump "));
    lines.map(|line| line.trim_end_matches(" //----- //")).collect()
}

#[test]
fn dumps_and_timing_go_to_standard_error_in_the_order_of_the_flags() {
    let flags = ["--cse", "-symbol-dce", "--cse", "--mlir-print-ir-after-all", "--mlir-timing"];
    let (status, output, errors) = run(&flags, VALID);
    assert_eq!((status, output.as_str()), (0, "module {\n}\n\n"));
    let dump =
        |pass: &str, text: &str| format!("// -----// IR Dump After {pass} //----- //\n{text}");
    let dumps = dump("cse", PRINTED) + &dump("symbol-dce", &output) + &dump("cse", &output);
    let report = errors.strip_prefix(&dumps).unwrap_or_else(|| panic!("{errors}"));
    let stages: Vec<_> =
        report.lines().skip(1).filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!(
        stages,
        ["parse", "verify", "passes,", "cse", "symbol-dce", "cse", "print", "total"]
    );
}

#[test]
fn flags_choose_the_dumps() {
    let fail = from_fn("fail", "", |_, _| dialekt::bail!("gives up"));
    let tool = dialekt_dialects::tool().pass(fail);
    for (flags, expected) in [
        ("before-all", &["Before cse", "Before cse", "Before symbol-dce", "Before fail"][..]),
        ("before=fail,symbol-dce", &["Before symbol-dce", "Before fail"]),
        ("after=cse before=fail", &["After cse", "After cse", "Before fail"]),
        ("after-change", &["After cse", "After symbol-dce", "After fail Failed"]),
        ("after-change after=cse", &["After cse"]),
        ("after-failure", &["After fail Failed"]),
        ("module-scope", &[]),
    ] {
        let flags = flags.split(' ').map(|flag| format!("--mlir-print-ir-{flag}"));
        let flags: Vec<_> = flags.collect();
        let mut flags: Vec<_> = flags.iter().map(String::as_str).collect();
        flags.push("-p=builtin.module(func.func(cse),symbol-dce,fail)");
        let (succeeded, errors) = run_tool(&tool, &flags, TWO);
        assert_eq!((succeeded, headings(&errors)), (false, expected.into()), "{flags:?}");
        assert!(errors.ends_with("note: the pass `fail` failed\n"), "{errors}");
    }
    assert_eq!(run(&["--mlir-print-ir-after=no-such-pass"], VALID).0, 1);
}

#[test]
fn a_pass_that_breaks_the_ir_is_dumped_in_generic_form() {
    let truncate = from_fn("truncate", "", |ir, function| {
        let last = function.children(ir).last();
        last.into_iter().for_each(|op| ir.erase(op));
        Ok(())
    });
    let flags = ["-p=builtin.module(func.func(truncate))", "--mlir-print-ir-after-failure"];
    let (succeeded, errors) = run_tool(&dialekt_dialects::tool().pass(truncate), &flags, TWO);
    assert_eq!((succeeded, headings(&errors)), (false, vec!["After truncate Failed"]));
    assert!(errors.contains("\"arith.muli\"(") && errors.contains("after the pass `truncate`"));
}

#[test]
fn module_scope_shows_the_whole_module_around_a_nested_pass() {
    let pipeline = "-p=builtin.module(func.func(cse))";
    let flags = [pipeline, "--mlir-print-ir-after-all", "--mlir-print-ir-module-scope"];
    let (_, changed, errors) = run(&flags, TWO);
    let dump = |name: &str, text: &str| {
        format!("// -----// IR Dump After cse ('func.func' operation: {name}) //----- //\n{text}")
    };
    assert_eq!(errors, dump("@f", &changed) + &dump("@g", &run(&[], TWO).1));
}

#[test]
fn statistics_add_up_over_the_parts_of_the_input() {
    let flags = ["-p=any(func.func(cse),symbol-dce)", "-mlir-pass-statistics", "-split-input-file"];
    let (_, _, errors) = run(&flags, &format!("{TWO}// -----\n{TWO}"));
    let lines = errors.trim_end().lines().skip(3);
    assert_eq!(
        lines.filter_map(|line| line.split(" - ").next()).collect::<Vec<_>>(),
        ["cse", "  (S) 0 num-erased", "  (S) 2 num-merged", "symbol-dce", "  (S) 2 num-erased"]
    );
}

#[test]
fn a_dumped_pipeline_has_its_options_and_reads_back() {
    let dump = |pipeline: &str| run(&["--dump-pass-pipeline", "-p", pipeline], VALID).2;
    let first = dump("builtin.module(func.func(cse,canonicalize{max-iterations=3}),inline)");
    let text = first.strip_prefix("Pass Manager with 2 passes:\n").unwrap();
    assert!(text.starts_with("builtin.module(\n  func.func(\n    cse,\n    canonicalize{"));
    assert!(text.contains("max-iterations=3"), "{text}");
    assert_eq!(dump(text), first);
}

#[test]
fn passes_are_listed_with_their_options() {
    for flag in ["--list-passes", "--help"] {
        let (status, output, _) = run(&[flag], "");
        let (_, entry) = output.split_once("--canonicalize").unwrap();
        let option = entry.lines().find(|line| line.trim().starts_with("top-down=")).unwrap();
        assert!(status == 0 && option.ends_with("[default: true]"), "{output}");
    }
}

#[test]
fn a_trace_says_what_applies_and_why_others_decline() {
    let simplify = from_fn("simplify", "", |ir, op| {
        let mut patterns = Patterns::new();
        patterns.add(|_: dialekt_dialects::arith::MulIOp, rewriter| rewriter.decline("too dear"));
        Greedy::new(&patterns).run(ir, op).map(drop)
    });
    let tool = dialekt_dialects::tool().pass(simplify);
    let input = "func.func @f(%x: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %0 = arith.addi %x, %zero : i32
      %1 = arith.muli %0, %0 : i32
      return %1 : i32
    }";
    assert_eq!(run_tool(&tool, &["--simplify"], input), (true, String::new()));
    let (succeeded, errors) = run_tool(&tool, &["--simplify", "--trace-patterns"], input);
    let remark = |place| errors.lines().find_map(|line| line.strip_prefix(place)).unwrap();
    assert!(succeeded && remark("<stdin>:3:12: remark: ").ends_with("applies to 'arith.addi'"));
    assert_eq!(remark("<stdin>:4:12: remark: "), "pattern #1 declines 'arith.muli': too dear");
}

#[test]
fn graphs_go_to_standard_error_and_leave_the_ir_alone() {
    let (status, output, graph) = run(&["--view-op-graph"], TWO);
    assert_eq!((status, output), (0, run(&[], TWO).1));
    assert!(graph.starts_with("digraph") && graph.contains("builtin.module"), "{graph}");
    let (_, _, graphs) = run(&["-p=any(func.func(view-op-graph{print-attrs=false}))"], TWO);
    assert!(graphs.matches("digraph").count() == 2 && !graphs.contains("sym_name"), "{graphs}");
}

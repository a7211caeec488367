//! What a tool does in place of printing.

use super::{PRINTED, VALID, scratch};
use dialekt::opt::{Action, Opt, Streams};
use dialekt::prelude::*;

/// Whether a tool with two actions succeeds, its output and its diagnostics.
fn act(arguments: &[&str], input: &str) -> (bool, Vec<u8>, String) {
    let count = Action::new("count", "Write the number of ops as a byte", |cx| {
        let count = cx.module.children(cx.ir).count() as u8;
        cx.output.extend([0xff, count]);
        if count > 1 {
            cx.ir.emit(cx.module.error(cx.ir, "holds too much"));
        }
        Ok(())
    });
    let echo = Action::new("echo", "Write the options", |cx| {
        ensure!(cx.value("e") != Some("none"), "there is no such entry");
        cx.output = format!("{:?} {:?} {}", cx.value("e"), cx.values("lib"), cx.is_on("g")).into();
        Ok(())
    });
    let echo = echo.option("e", "NAME", "").option("lib", "FILE", "").switch("g", "");
    let tool: Opt = dialekt_dialects::tool().action(count.switch("g", "")).action(echo);
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams =
        Streams { input: &mut input.as_bytes(), output: &mut output, errors: &mut errors };
    (tool.run(arguments, streams), output, String::from_utf8(errors).unwrap())
}

#[test]
fn an_action_follows_the_passes_and_replaces_printing() {
    assert_eq!(act(&[], VALID).1, PRINTED.as_bytes());
    assert_eq!(act(&["--count"], VALID), (true, vec![0xff, 1], String::new()));
    assert_eq!(act(&["-count", "-g", "--symbol-dce"], VALID).1, [0xff, 0]);
}

#[test]
fn options_reach_their_action_and_no_other() {
    for (flags, expected) in [
        ("--echo -g=false", "None [] false"),
        ("--echo -e a -g --lib=x -lib y", r#"Some("a") ["x", "y"] true"#),
        ("-e=a --e b --g --echo", r#"Some("b") [] true"#),
    ] {
        assert_eq!(act(&Vec::from_iter(flags.split(' ')), VALID).1, expected.as_bytes(), "{flags}");
    }
    for (flags, problem) in [
        ("--count --echo", "--count cannot be used with --echo"),
        ("--count -e a", "--e needs --run or --echo"),
        ("-g", "--g needs --count or --echo"),
        ("--echo -e none", "there is no such entry"),
    ] {
        let (succeeded, output, errors) = act(&Vec::from_iter(flags.split(' ')), VALID);
        assert!(!succeeded && output.is_empty() && errors.contains(problem), "{errors}");
    }
}

#[test]
fn a_failed_action_leaves_the_output_file() {
    let file = scratch("action.bin", "old");
    let flags = ["--count", "-o", file.to_str().unwrap()];
    let (succeeded, _, errors) = act(&flags, "module {} module {}");
    assert!(!succeeded && errors.matches("holds too much").count() == 1, "{errors}");
    assert_eq!(std::fs::read(&file).unwrap(), b"old");
    assert!(act(&flags, VALID).0);
    assert_eq!(std::fs::read(&file).unwrap(), [0xff, 1]);
}

#[test]
fn each_part_gets_the_action_and_its_errors_can_be_expected() {
    let bad = "module { module {} module {} } // expected-error {{too much}}";
    let flags = ["--count", "--split-input-file", "--verify-diagnostics"];
    let outcome = act(&flags, &format!("{bad}\n// -----\n{VALID}"));
    assert_eq!(outcome, (true, b"// -----\n\xff\x01".into(), String::new()));
}

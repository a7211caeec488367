//! How the tool shows and checks diagnostics.

use super::{VALID, run, run_tool, scratch};
use dialekt::pass::from_fn;
use dialekt::prelude::*;

#[test]
fn an_error_has_its_place_its_line_and_a_caret() {
    let (status, output, errors) = run(&[], &format!("{VALID}func.func private @g(i)"));
    assert!(status == 1 && output.is_empty() && errors.starts_with("<stdin>:2:22: error: "));
    assert!(errors.ends_with("\nfunc.func private @g(i)\n                     ^\n"), "{errors}");
}

#[test]
fn the_files_that_locations_name_are_quoted() {
    let source = scratch("front.toy", "def f();\n");
    let input = format!("func.func @f() loc({source:?}:1:5 to :7)\nfunc.func @g()");
    let (_, _, errors) = run(&[scratch("front.mlir", &input).to_str().unwrap()], "");
    assert!(errors.contains("\ndef f();\n    ^~~\n") && errors.ends_with("\nfunc.func @g()\n^\n"));
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    for (flag, has_colour) in [
        ("--color", true),
        ("--color=true", true),
        ("--color=never", false),
        ("--color=auto", false),
    ] {
        assert_eq!(run(&[flag], "nonsense").2.contains("\x1b["), has_colour, "{flag}");
    }
}

/// The status, and the first line of each complaint.
fn check(which: &str, input: &str) -> (i32, Vec<String>) {
    let (status, _, errors) = run(&[&format!("--verify-diagnostics={which}")], input);
    (status, errors.lines().filter(|line| line.contains("error: ")).map(Into::into).collect())
}

#[test]
fn expected_diagnostics_are_checked_both_ways() {
    for input in [
        "func.func @f() // expected-error {{public}}",
        "// expected-error-re @below {{'{{f.*c}}' op}}\r\nfunc.func @f()",
        "func.func @f()\n// expected-error@above {{public}}",
        "func.func @f() // expected-error {{public}}\nfunc.func @g() // expected-error {{public}}",
    ] {
        assert_eq!(check("all", input), (0, vec![]), "{input}");
    }
    for wrong in ["expected-error @+2", "expected-warning @+1", "expected-error @unknown"] {
        let (status, problems) =
            check("all", &format!("// {wrong} {{{{public}}}}\nfunc.func @f()"));
        assert_eq!((status, problems.len()), (1, 2));
        assert!(problems[0].starts_with("<stdin>:2:1: error: unexpected error: 'func.func' op"));
        assert!(problems[1].starts_with("<stdin>:1:4:") && problems[1].ends_with("not produced"));
    }
}

#[test]
fn one_error_meets_one_expectation() {
    let input = "// expected-error @+2 {{op}}\n// expected-error @+1 {{public}}\nfunc.func @f()";
    let unmet = "<stdin>:2:4: error: expected error \"public\" was not produced";
    assert_eq!(check("all", input), (1, vec![unmet.into()]));
    assert_eq!(check("all", &format!("{input} func.func @g()")), (0, vec![]));
}

#[test]
fn unknown_means_no_place_of_its_own_in_the_input() {
    for location in ["unknown", "\"name\"", "\"other.c\":2:1"] {
        let input =
            format!("// expected-error @unknown {{{{public}}}}\nfunc.func @f() loc({location})");
        assert_eq!(check("all", &input), (0, vec![]), "{location}");
    }
}

#[test]
fn only_expected_lets_others_pass() {
    let input = "func.func @f() // expected-error {{public}}\nfunc.func @g()";
    assert_eq!((check("only-expected", input).0, check("all", input).0), (0, 1));
    assert_eq!(check("only-expected", "// expected-remark {{never}}").0, 1);
}

#[test]
fn the_verbosity_hides_what_matters_less() {
    let chat = from_fn("chat", "", |ir, op| {
        ir.emit(vec![op.remark(ir, "is fine"), op.warning(ir, "is odd")]);
        Ok(())
    });
    let tool = dialekt_dialects::tool().pass(chat);
    for (level, count) in [("remarks", 2), ("warnings", 1), ("errors", 0)] {
        let flags = ["--chat", "--mlir-diagnostic-verbosity-level", level];
        let (succeeded, errors) = run_tool(&tool, &flags, VALID);
        assert!(succeeded && errors.lines().count() == count, "{errors}");
    }
}

#[test]
fn a_tool_can_have_a_sink_of_its_own() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let tool = dialekt_dialects::tool().setup(move |ctx| {
        let sender = sender.clone();
        ctx.set_diagnostic_sink(move |error| sender.send(error).unwrap());
    });
    assert_eq!(run_tool(&tool, &[], "func.func @f() func.func @g()"), (false, String::new()));
    assert_eq!(receiver.try_iter().count(), 2);
}

dialect!(Sloppy("sloppy") { ops: [EchoOp] });

/// Prints its attribute `says`, whatever that is, and reads nothing.
#[op(syntax)]
struct EchoOp<'c> {
    says: Option<&'c str>,
}

impl<'c> OpSyntax<'c> for EchoOp<'c> {
    fn parse(_: &mut OpParser<'_, 'c>, _: &mut OpState<'c>) -> Result {
        Ok(())
    }

    fn print(self, printer: &mut OpPrinter<'_, 'c>) {
        printer.text(self.says(printer.ir()).unwrap_or_default());
    }
}

#[test]
fn a_round_trip_finds_syntax_that_loses_or_garbles() {
    let tool = dialekt_dialects::tool().dialect::<Sloppy>();
    let check = |properties: &str| {
        let input = format!("{VALID}\"sloppy.echo\"() {properties} : () -> ()");
        run_tool(&tool, &["--verify-roundtrip"], &input)
    };
    assert_eq!(check(""), (true, String::new()));
    let (succeeded, errors) = check("<{says = \"\"}>");
    assert!(!succeeded && errors.contains("in custom form reads back as other IR"), "{errors}");
    assert!(errors.ends_with("note: after: \"sloppy.echo\"() : () -> ()\n"), "{errors}");
    let (succeeded, errors) = check("<{says = \" ?\"}>");
    assert!(!succeeded && errors.ends_with("note: the line is: sloppy.echo ?\n"), "{errors}");
}

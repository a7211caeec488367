//! Runs `dialekt-opt` on each `files/TOPIC/NAME.mlir`, with the flags on its first line, and compares
//! the output with `NAME.out`, on one thread and on four. If there is a `NAME.err`, it holds the
//! diagnostics, and the run may fail. Output that is not MLIR, such as an action's, is in a
//! `NAME.txt` in place of `NAME.out`. `BLESS=1` writes those files; `ONLY=text` picks files by path.
#![cfg(feature = "opt")]

use dialekt::opt::{Opt, Streams};
use dialekt::pass::from_fn;
use dialekt::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// A pass as a user would write it, which reports all that it finds in one run.
fn lint(ir: &mut Ir<'_>, root: Op) -> Result {
    for op in root.descendants(ir) {
        let is_unused = !op.results(ir).is_empty() && op.results(ir).all(|it| !it.has_uses(ir));
        match op.name(ir).as_str() {
            "arith.divsi" => {
                let divisor = op.operand(ir, 1).location(ir);
                ir.emit(op.error(ir, "is forbidden").note(divisor, "this may be zero"));
            }
            "func.call" => ir.emit(op.remark(ir, "could be inlined")),
            _ if is_unused => ir.emit(op.warning(ir, "is never used")),
            _ => {}
        }
    }
    Ok(())
}

#[derive(PartialEq)]
struct Outcome {
    succeeded: bool,
    output: String,
    errors: String,
}

fn outcome(flags: &[String], input: &str) -> Outcome {
    let tool = dialekt_dialects::tool().pass(from_fn("test-lint", "Report suspect ops", lint));
    outcome_of(&tool, flags, input)
}

fn outcome_of(tool: &Opt, flags: &[String], input: &str) -> Outcome {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams =
        Streams { input: &mut input.as_bytes(), output: &mut output, errors: &mut errors };
    let succeeded = tool.run(flags, streams);
    let text = |bytes| String::from_utf8(bytes).expect("the tool writes UTF-8");
    Outcome { succeeded, output: text(output), errors: text(errors) }
}

fn run(flags: &[String], input: &str) -> Result<String, String> {
    let Outcome { succeeded, output, errors } = outcome(flags, input);
    if succeeded { Ok(output) } else { Err(errors) }
}

fn compare(found: &str, expected_path: &Path) -> Result<(), String> {
    if std::env::var_os("BLESS").is_some() {
        fs::write(expected_path, found).map_err(|error| error.to_string())?;
    }
    let expected =
        fs::read_to_string(expected_path).map_err(|error| format!("{error}: run with BLESS=1"))?;
    if found.lines().eq(expected.lines()) {
        return Ok(());
    }
    let same = found.lines().zip(expected.lines()).take_while(|(one, other)| one == other).count();
    let (found, wanted) = (found.lines().nth(same), expected.lines().nth(same));
    let place = format!("{}:{}", expected_path.display(), same + 1);
    Err(format!("in place of {place} there is\n  {found:?}\nand not\n  {wanted:?}"))
}

fn check(path: &Path) -> Result<(), String> {
    let input = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let first_line = input.lines().next().unwrap_or_default();
    let flags =
        first_line.strip_prefix("// FLAGS:").ok_or("the first line must be `// FLAGS: ...`")?;
    let folder = path.parent().expect("the file is in a folder").display().to_string();
    let flags: Vec<String> =
        flags.split_whitespace().map(|flag| flag.replace("%S", &folder)).collect();
    let [alone, together] = ["--threads=1", "--threads=4"]
        .map(|threads| outcome(&[&flags[..], &[threads.into()]].concat(), &input));
    if alone != together {
        return Err("the outcome depends on the number of threads".into());
    }
    let errors_path = path.with_extension("err");
    if errors_path.exists() {
        compare(&alone.errors, &errors_path)?;
    }
    if alone.succeeded == (errors_path.exists() && alone.errors.contains("error: ")) {
        return Err(format!("the status is wrong, after:\n{}", alone.errors));
    }
    let text_path = path.with_extension("txt");
    if text_path.exists() {
        return compare(&alone.output, &text_path);
    }
    compare(&alone.output, &path.with_extension("out"))?;
    check_generic_round_trip(&flags, &alone.output)
}

/// Whatever is printed reads back the same, through generic form too.
fn check_generic_round_trip(flags: &[String], output: &str) -> Result<(), String> {
    let is_about_reading = |flag: &&String| {
        ["unregistered", "split-input", "irdl-file"].iter().any(|word| flag.contains(word))
    };
    let mut flags: Vec<String> = flags.iter().filter(is_about_reading).cloned().collect();
    let custom = run(&flags, output)?;
    flags.push("--mlir-print-op-generic".into());
    let generic = run(&flags, output)?;
    flags.pop();
    if run(&flags, &generic)? == custom {
        Ok(())
    } else {
        Err("the output changes on a trip through generic form".into())
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .expect("the folder can be read")
        .map(|entry| entry.expect("the entry can be read").path())
}

#[test]
fn files_print_what_is_expected() {
    let only = std::env::var("ONLY").unwrap_or_default();
    let topics = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"));
    let is_test = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "mlir") && path.to_string_lossy().contains(&only)
    };
    let files: Vec<PathBuf> = topics.flat_map(|topic| entries(&topic)).filter(is_test).collect();
    let failures: Vec<String> = files
        .iter()
        .filter_map(|path| check(path).err().map(|why| format!("{}: {why}", path.display())))
        .collect();
    assert!(!files.is_empty(), "no file was tested");
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// A small file is not worth waking threads for, so this repeats one until it is.
#[test]
fn reports_keep_their_order_when_the_first_function_ends_last() {
    const COPIES: usize = 300;
    let sample = include_str!("files/diagnostics/user_pass.mlir");
    let input: String =
        (0..COPIES).map(|copy| sample.replace('@', &format!("@f{copy}_"))).collect();
    let flags = |threads| {
        ["-p=builtin.module(func.func(test-lint))", "--mlir-print-ir-after-all", threads]
            .map(String::from)
    };
    let alone = outcome(&flags("--threads=1"), &input);
    let count = |severity| alone.errors.matches(severity).count();
    assert_eq!([": error: ", ": warning: ", ": remark: "].map(count), [2 * COPIES, COPIES, COPIES]);

    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    let delayed = from_fn("test-lint", "", move |ir, function| {
        if function.next(ir).is_none() {
            sender.send(()).unwrap();
        } else if function.previous(ir).is_none() {
            let patience = Duration::from_secs(120);
            receiver.lock().unwrap().recv_timeout(patience).expect("another thread goes on");
        }
        lint(ir, function)
    });
    let tool = dialekt_dialects::tool().pass(delayed);
    assert!(outcome_of(&tool, &flags("--threads=4"), &input) == alone);
}

//! Runs `dialekt-opt` on each `files/TOPIC/NAME.mlir`, with the flags on its first line, and compares
//! the output with `NAME.out`. `BLESS=1` writes that file; `ONLY=text` picks files by path.
#![cfg(feature = "opt")]

use dialekt::opt::Streams;
use std::fs;
use std::path::{Path, PathBuf};

fn run(flags: &[String], input: &str) -> Result<String, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams =
        Streams { input: &mut input.as_bytes(), output: &mut output, errors: &mut errors };
    let succeeded = dialekt_dialects::tool().run(flags, streams);
    let text = |bytes| String::from_utf8(bytes).expect("the tool writes UTF-8");
    if succeeded { Ok(text(output)) } else { Err(text(errors)) }
}

fn check(path: &Path) -> Result<(), String> {
    let input = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let first_line = input.lines().next().unwrap_or_default();
    let flags =
        first_line.strip_prefix("// FLAGS:").ok_or("the first line must be `// FLAGS: ...`")?;
    let folder = path.parent().expect("the file is in a folder").display().to_string();
    let flags: Vec<String> =
        flags.split_whitespace().map(|flag| flag.replace("%S", &folder)).collect();
    let output = run(&flags, &input)?;

    let expected_path = path.with_extension("out");
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expected_path, &output).map_err(|error| error.to_string())?;
    }
    let expected =
        fs::read_to_string(&expected_path).map_err(|error| format!("{error}: run with BLESS=1"))?;
    if !output.lines().eq(expected.lines()) {
        let same = output
            .lines()
            .zip(expected.lines())
            .take_while(|(found, wanted)| found == wanted)
            .count();
        let (found, wanted) = (output.lines().nth(same), expected.lines().nth(same));
        return Err(format!(
            "line {} of the output is\n  {found:?}\nand not\n  {wanted:?}",
            same + 1
        ));
    }
    check_generic_round_trip(&flags, &output)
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

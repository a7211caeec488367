//! Bytecode of the ready-made dialects, through the tool.
#![cfg(all(feature = "opt", feature = "func", feature = "cf", feature = "llvm"))]

use dialekt::opt::Streams;

const PROGRAM: &[u8] = include_bytes!("program.mlir");

/// The output, or the diagnostics.
fn run(arguments: &[&str], mut input: &[u8]) -> Result<Vec<u8>, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams = Streams { input: &mut input, output: &mut output, errors: &mut errors };
    match dialekt_dialects::tool().run(arguments, streams) {
        true => Ok(output),
        false => Err(String::from_utf8(errors).unwrap()),
    }
}

fn printed(input: &[u8]) -> String {
    String::from_utf8(run(&["--mlir-print-debuginfo"], input).unwrap()).unwrap()
}

/// They fix the layouts of properties and the encodings of debug info, and are never written again.
#[test]
fn stored_files_open() {
    assert_eq!(printed(include_bytes!("program-v5.mlirbc")), printed(PROGRAM));
    assert_eq!(printed(include_bytes!("program-v6.mlirbc")), printed(PROGRAM));
}

#[test]
fn the_tool_writes_what_it_reads() {
    for (flag, version) in [("--emit-bytecode", 6), ("--emit-bytecode-version=5", 5)] {
        let bytes = run(&["--emit-bytecode", flag], PROGRAM).unwrap();
        assert_eq!(bytes[..5], [b'M', b'L', 0xEF, b'R', version << 1 | 1]);
        assert_eq!(printed(&bytes), printed(PROGRAM));
        assert_eq!(run(&["--split-input-file", "--verify-diagnostics"], &bytes), run(&[], PROGRAM));
    }
}

#[test]
fn mistakes_are_explained() {
    let refusal = |arguments: &[&str], input| run(arguments, input).unwrap_err();
    assert!(refusal(&["--emit-bytecode-version=3"], PROGRAM).contains("needs --emit-bytecode"));
    assert!(refusal(&["--emit-bytecode", "--emit-bytecode-version=7"], PROGRAM).contains("0..=6"));
    assert!(
        refusal(&["--emit-bytecode", "--split-input-file"], PROGRAM).contains("cannot be used")
    );
    let too_old = refusal(&["--emit-bytecode", "--emit-bytecode-version=4"], PROGRAM);
    assert!(
        too_old.contains(r#"has "overflowFlags", which needs bytecode of version 5"#),
        "{too_old}"
    );
    let cut = refusal(&[], &include_bytes!("program-v6.mlirbc")[..100]);
    assert!(cut.starts_with("<stdin>:0:0: error: at byte "), "{cut}");
}

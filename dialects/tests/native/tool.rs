//! `--run` and `--emit-object`. Linking uses `cc`, as Rust itself does.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A `@record` that prints its argument.
const RECORD: &str = r#"
    llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.mlir.global private constant @format("%ld\0A\00")
    llvm.func @record(%number: i64) {
      %format = llvm.mlir.addressof @format : !llvm.ptr
      llvm.call @printf(%format, %number) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
      llvm.return
    }"#;

fn input(name: &str, text: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("native-{name}.mlir"));
    std::fs::write(&path, text).unwrap();
    path
}

fn tool() -> Command {
    Command::new(env!("CARGO_BIN_EXE_dialekt-opt"))
}

/// What the command prints, or its complaint.
fn outcome(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Compiles and links a module.
fn link(name: &str, text: &str, flags: &[&str]) -> PathBuf {
    let source = input(name, text);
    let (object, linked) = (source.with_extension("o"), source.with_extension("linked"));
    outcome(tool().arg("--emit-object").arg(&source).arg("-o").arg(&object)).unwrap();
    outcome(Command::new("cc").args(flags).arg(&object).arg("-o").arg(&linked)).unwrap();
    linked
}

#[test]
fn the_result_is_printed_last() {
    for (ty, value, printed) in [
        ("i32", "-7", "-7"),
        ("i64", "5000000000", "5000000000"),
        ("f32", "42.0", "4.200000e+01"),
        ("f64", "-1.25e-100", "-1.250000e-100"),
        ("f32", "0xFF800000", "-INF"),
        ("f32", "0x7FC00000", "nan"),
    ] {
        let text = format!(
            "{RECORD}
             func.func @start() -> {ty} {{
               %one = arith.constant 1 : i64
               llvm.call @record(%one) : (i64) -> ()
               %result = arith.constant {value} : {ty}
               return %result : {ty}
             }}"
        );
        let path = input("result", &text);
        let run = |flags: &[&str]| outcome(tool().arg("--run").args(flags).arg(&path));
        let expected = Ok(format!("1\n{printed}\n"));
        assert_eq!(run(&["-e", "start", &format!("--entry-point-result={ty}")]), expected);
        assert_eq!(run(&["-e", "start"]), expected);
        let refusal = run(&["-e", "start", "--entry-point-result=void"]).unwrap_err();
        assert!(refusal.contains(":9:") && refusal.contains("not `void ()`"), "{refusal}");
        assert!(run(&[]).unwrap_err().contains("defines no function \"main\""));
    }
}

#[test]
fn an_object_links_and_runs() {
    for (name, module, printed) in [
        ("addresses", crate::memory::ADDRESSES, "30\n20\n30\n0\n"),
        ("hooks", &crate::library::with_hooks(), "1\n2\n3\n4\n5\n"),
    ] {
        let program = link(name, &format!("{RECORD}\n{module}"), &["-pie"]);
        // The status is whatever `@main` has left in a register.
        assert_eq!(Command::new(program).output().unwrap().stdout, printed.as_bytes());
    }
}

#[test]
fn a_run_uses_shared_libraries() {
    let counter = "
        llvm.mlir.global external thread_local @count(41 : i64) : i64
        llvm.func @next() {
          %count = llvm.mlir.addressof @count : !llvm.ptr
          %one = llvm.mlir.constant(1 : i64) : i64
          %old = llvm.atomicrmw add %count, %one monotonic : !llvm.ptr, i64
          llvm.call @record(%old) : (i64) -> ()
          llvm.return
        }";
    let library = link("library", &format!("{RECORD}{counter}"), &["-shared"]);
    let user = input(
        "user",
        "llvm.func @next()
         llvm.func @atexit(!llvm.ptr) -> i32
         llvm.func @main(%argc: i32, %argv: !llvm.ptr) -> i32 {
           llvm.call @next() : () -> ()
           %next = llvm.mlir.addressof @next : !llvm.ptr
           llvm.call @atexit(%next) : (!llvm.ptr) -> i32
           llvm.return %argc : i32
         }",
    );
    let run =
        |library: &Path| outcome(tool().arg("--run").arg("--shared-libs").arg(library).arg(&user));
    assert_eq!(run(&library).unwrap(), "41\n1\n42\n");
    assert!(
        run(&library.with_extension("missing")).unwrap_err().contains("cannot load the library")
    );
}

#[test]
fn safe_code_cannot_run_a_module() {
    let run = |tool: dialekt::opt::Opt| {
        let input = &mut "func.func @main() { return }".as_bytes();
        let (output, errors) = (&mut Vec::new(), &mut Vec::new());
        let has_succeeded = tool.run(["--run"], dialekt::opt::Streams { input, output, errors });
        (has_succeeded, String::from_utf8_lossy(errors).contains("allow_run"))
    };
    assert_eq!(run(dialekt_dialects::tool()), (false, true));
    let allowed = unsafe { dialekt_dialects::native::allow_run(dialekt_dialects::tool()) };
    assert_eq!(run(allowed), (true, false));
}

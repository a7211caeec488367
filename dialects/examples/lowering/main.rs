//! Lowers a dialect with a type of its own to `arith` and `func`.
//!
//! ```text
//! cargo run --example lowering -- dialects/examples/lowering/series.mlir --lower-gauss
//! ```
//!
//! The dialect also joins `--convert-to-llvm`, so this runs the program, and prints `39103`:
//!
//! ```text
//! cargo run --features native --example lowering -- dialects/examples/lowering/series.mlir \
//!     --run --entry-point-result=i64
//! ```

mod dialect;
mod lower;

fn tool() -> dialekt::opt::Opt {
    let pass = dialekt::pass::from_fn("lower-gauss", "Lower gauss to arith", lower::lower);
    dialekt_dialects::tool().dialect::<dialect::Gauss>().pass(pass)
}

fn main() -> std::process::ExitCode {
    tool().main()
}

#[cfg(test)]
mod tests {
    fn run(flags: &[&str], input: &str) -> Result<String, String> {
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let streams = dialekt::opt::Streams {
            input: &mut input.as_bytes(),
            output: &mut output,
            errors: &mut errors,
        };
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let tool = super::tool();
        #[cfg(feature = "native")]
        #[allow(unsafe_code)]
        // SAFETY: the only program that these tests run does arithmetic.
        let tool = unsafe { dialekt_dialects::native::allow_run(tool) };
        if tool.run(flags, streams) { Ok(text(output)) } else { Err(text(errors)) }
    }

    #[test]
    fn the_lowered_program_folds_to_the_right_answer() {
        let lowered = run(&["--lower-gauss"], include_str!("series.mlir")).unwrap();
        assert!(!lowered.contains("gauss") && !lowered.contains("cast"), "{lowered}");
        let folded = run(&["--inline"], &lowered).unwrap();
        assert!(folded.contains("return %c39103_i64 : i64"), "{folded}");
    }

    #[test]
    fn converting_to_llvm_takes_the_type_through_other_dialects() {
        let input = "func.func @f(%c: i1, %n: index, %z: !gauss.int) -> !gauss.int {
            %0 = scf.for %i = %n to %n step %n iter_args(%sum = %z) -> !gauss.int {
                %1 = gauss.add %sum, %z : !gauss.int
                %2 = arith.select %c, %1, %z : !gauss.int
                scf.yield %2 : !gauss.int
            }
            return %0 : !gauss.int
        }";
        let lowered = run(&["--convert-to-llvm"], input).unwrap();
        assert!(
            lowered.contains("%arg2: i64, %arg3: i64) -> !llvm.struct<(i64, i64)>"),
            "{lowered}"
        );
        assert!(!lowered.contains("gauss") && !lowered.contains("cast"), "{lowered}");
    }

    #[cfg(feature = "native")]
    #[test]
    fn the_program_runs() {
        let printed = run(&["--run", "--entry-point-result=i64"], include_str!("series.mlir"));
        assert_eq!(printed.unwrap(), "39103\n");
    }

    #[test]
    fn an_op_that_keeps_the_type_is_named() {
        let input = "func.func @f(%c: i1, %z: !gauss.int) -> !gauss.int {
            %0 = arith.select %c, %z, %z : !gauss.int
            return %0 : !gauss.int
        }";
        let error = run(&["--lower-gauss"], input).unwrap_err();
        assert!(error.contains("2:18: error: 'arith.select' op needs (!gauss.int)"), "{error}");
    }
}

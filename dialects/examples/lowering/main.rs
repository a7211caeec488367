//! Lowers a dialect with a type of its own to `arith` and `func`.
//!
//! ```text
//! cargo run --example lowering -- dialects/examples/lowering/series.mlir --lower-gauss
//! ```
//!
//! MLIR's tools can run the output, and print `39103`:
//!
//! ```text
//! ... | mlir-opt --convert-to-llvm | mlir-runner -e main -entry-point-result=i64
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
        if super::tool().run(flags, streams) { Ok(text(output)) } else { Err(text(errors)) }
    }

    #[test]
    fn the_lowered_program_folds_to_the_right_answer() {
        let lowered = run(&["--lower-gauss"], include_str!("series.mlir")).unwrap();
        assert!(!lowered.contains("gauss") && !lowered.contains("cast"), "{lowered}");
        let folded = run(&["--inline"], &lowered).unwrap();
        assert!(folded.contains("return %c39103_i64 : i64"), "{folded}");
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

//! Toy, a small tensor language. This inlines a program, infers its shapes and simplifies it:
//!
//! ```text
//! cargo run --example toy -- dialects/examples/toy/layer.mlir \
//!     --inline --infer-shapes --canonicalize --cse
//! ```
//!
//! With `--convert-to-llvm` after those, it is lowered. This runs it, and prints its tensor:
//!
//! ```text
//! cargo run --features native --example toy -- dialects/examples/toy/layer.mlir \
//!     --inline --infer-shapes --canonicalize --run --entry-point-result=void
//! ```

mod dialect;
mod lower;
mod shapes;
mod simplify;

fn tool() -> dialekt::opt::Opt {
    let pass = dialekt::pass::from_fn("infer-shapes", "Give tensors shapes", shapes::infer_shapes);
    dialekt_dialects::tool().dialect::<dialect::Toy>().pass(pass)
}

fn main() -> std::process::ExitCode {
    tool().main()
}

#[cfg(test)]
mod tests {
    const SIMPLIFY: [&str; 4] = ["--inline", "--infer-shapes", "--canonicalize", "--cse"];

    fn run(input: &str) -> Result<String, String> {
        run_with(&SIMPLIFY, input)
    }

    fn run_with(flags: &[&str], input: &str) -> Result<String, String> {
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
    fn the_program_becomes_one_function_with_shapes() {
        let output = run(include_str!("layer.mlir")).unwrap();
        assert!(output.lines().eq(include_str!("layer.out").lines()), "{output}");
    }

    #[test]
    fn the_program_is_lowered_once_it_has_shapes() {
        let lowered = run_with(&["--convert-to-llvm"], include_str!("layer.out")).unwrap();
        assert!(lowered.contains("llvm.func @printf") && !lowered.contains("toy."), "{lowered}");
        let error = run_with(&["--convert-to-llvm"], include_str!("layer.mlir")).unwrap_err();
        assert!(error.contains("4:1: error: 'toy.func' op must be inlined"), "{error}");
    }

    #[test]
    fn shapes_that_disagree_after_inlining_are_reported() {
        let program = include_str!("layer.mlir").replace("tensor<3x2xf64>", "tensor<6x1xf64>");
        let error = run(&program).unwrap_err();
        assert!(error.contains("error: 'toy.mul' op requires the same shape"), "{error}");
    }

    #[test]
    fn a_struct_constant_must_fit_its_type() {
        let error = run("%0 = toy.struct_constant [] -> !toy.struct<tensor<*xf64>>").unwrap_err();
        assert!(error.contains("`[]` is not a constant of type"), "{error}");
    }
}

//! Toy, a small tensor language. This inlines a program, infers its shapes and simplifies it:
//!
//! ```text
//! cargo run --example toy -- dialects/examples/toy/layer.mlir \
//!     --inline --infer-shapes --canonicalize --cse
//! ```

mod dialect;
mod shapes;
mod simplify;

fn tool() -> dialekt::opt::Opt {
    let pass = dialekt::pass::from_fn("infer-shapes", "Give tensors shapes", shapes::infer_shapes);
    dialekt::opt::Opt::new("toy").dialect::<dialect::Toy>().pass(pass)
}

fn main() -> std::process::ExitCode {
    tool().main()
}

#[cfg(test)]
mod tests {
    fn run(input: &str) -> Result<String, String> {
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let streams = dialekt::opt::Streams {
            input: &mut input.as_bytes(),
            output: &mut output,
            errors: &mut errors,
        };
        let flags = ["--inline", "--infer-shapes", "--canonicalize", "--cse"];
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if super::tool().run(flags, streams) { Ok(text(output)) } else { Err(text(errors)) }
    }

    #[test]
    fn the_program_becomes_one_function_with_shapes() {
        let output = run(include_str!("layer.mlir")).unwrap();
        assert!(output.lines().eq(include_str!("layer.out").lines()), "{output}");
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

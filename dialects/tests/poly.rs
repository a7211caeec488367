//! The quick-start dialect.
#![cfg(feature = "opt")]

#[path = "../examples/poly/dialect.rs"]
mod dialect;

use dialekt::opt::{Opt, Streams};

fn run(flags: &[&str], input: &str) -> Result<String, String> {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams =
        Streams { input: &mut input.as_bytes(), output: &mut output, errors: &mut errors };
    let succeeded = Opt::new("poly").dialect::<dialect::Poly>().run(flags, streams);
    if succeeded {
        Ok(String::from_utf8(output).unwrap())
    } else {
        Err(String::from_utf8(errors).unwrap())
    }
}

#[test]
fn constants_of_equal_length_are_added() {
    let expected = r#"module {
  %0 = poly.constant <[5, 9223372036854775807]> : <2>
  %1 = poly.constant <[3, -9223372036854775808]> : <2>
  %2 = poly.constant <[1]> : <2>
  %3 = "demo.input"() : () -> i32
  %4 = poly.add %1, %2 <wrap> : <2>
  %5 = poly.eval %0 at %3 : <2>
  "demo.output"(%4, %5) : (!poly.poly<2>, i32) -> ()
}

"#;
    let input = include_str!("../examples/poly/sample.mlir");
    assert_eq!(run(&["--allow-unregistered-dialect", "--canonicalize"], input).unwrap(), expected);
}

#[test]
fn the_degree_is_above_zero() {
    let errors = run(&[], "%p = poly.constant <[]> : <0>").unwrap_err();
    let expected = "<stdin>:1:27: error: custom op 'poly.constant' the degree must be above 0";
    assert!(errors.starts_with(expected), "{errors}");
}

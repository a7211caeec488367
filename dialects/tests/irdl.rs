//! Loading IRDL descriptions through the library.
#![cfg(feature = "irdl")]

use dialekt::prelude::*;
use dialekt_dialects::irdl;
use std::fmt::Write;

#[test]
fn a_description_that_cannot_be_loaded_is_located_and_registers_nothing() {
    let cases = [
        (r#"%0 = irdl.base "!no.such""#, "not registered"),
        (r#"%0 = irdl.c_pred "x" irdl.operands(a: %0)"#, "C++ predicate"),
        ("%0 = irdl.any %1 = irdl.any_of(%0)", "starts with 'irdl.any'"),
        ("%0 = irdl.all_of(%1) %1 = irdl.all_of(%0)", "does not dominate"),
    ];
    for (body, message) in cases {
        let ctx = Context::new();
        let text =
            format!("irdl.dialect @good\nirdl.dialect @bad {{ irdl.operation @o {{\n{body}\n}} }}");
        let error = irdl::load(&ctx, &text).unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!(error.position().unwrap().line, 3);
        assert!(ctx.dialect("good").is_none());
    }
    let taken = irdl::load(&Context::new(), "irdl.dialect @builtin").unwrap_err();
    assert!(taken.message().contains("name is taken"));
}

#[test]
fn deep_and_shared_constraints_are_checked_in_linear_time() {
    const DEPTH: usize = 20_000;
    let mut text = String::from("irdl.dialect @d { irdl.type @t {\n%0 = irdl.is i1\n");
    for level in 0..DEPTH {
        writeln!(text, "%{} = irdl.any_of(%{level}, %{level})", level + 1).unwrap();
    }
    writeln!(text, "irdl.parameters(p: %{DEPTH}) }} }}").unwrap();
    let ctx = Context::new();
    irdl::load(&ctx, &text).unwrap();
    assert!(Type::parse(&ctx, "!d.t<i1>").is_ok());
    assert!(Type::parse(&ctx, "!d.t<i2>").is_err());
}

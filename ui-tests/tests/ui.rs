//! What must not compile, with its messages, and what must. `TRYBUILD=overwrite` renews the
//! messages; `cargo test -p dialekt-ui-tests -- ui trybuild=WORD` runs the files that match.

#[test]
fn ui() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/fail/*/*.rs");
    cases.pass("tests/pass/*.rs");
}

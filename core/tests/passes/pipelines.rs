use super::*;

#[test]
fn a_pipeline_reads_with_any_spacing() {
    let text = "\u{feff} builtin.module(\r\n\tt.func( cse , canonicalize{ max-iterations=2 test-convergence } ),
        any(), inline{default-pipeline={cse, canonicalize{region-simplify=disabled}}}, symbol-dce{})\n";
    assert_eq!(
        PassRegistry::new().pipeline(text).unwrap().to_string(),
        "builtin.module(t.func(cse,canonicalize),any(),inline,symbol-dce)"
    );
}

#[test]
fn bad_text_gets_a_located_error() {
    for (text, message) in [
        ("", "1:1: error: expected the op that the pipeline runs on"),
        ("cse,inline", "1:1: error: expected the op that the pipeline runs on"),
        ("any(cse", "1:8: error: expected `,` or `)`"),
        ("any(cse,)", "1:9: error: expected the name of a pass"),
        ("any(cse))", "1:9: error: expected the end"),
        ("any(\n  cze)", "2:3: error: there is no pass `cze`; the passes are canonicalize, cse"),
        ("any(cse(x))", "1:5: error: `cse` is not an op name"),
        ("any(cse{fast})", "1:9: error: `cse` takes no options"),
        ("any(inline{a=1)", "error: the `}` that closes this is missing"),
        (
            "any(inline{é=1})",
            "1:12: error: `inline` has no option `é`; its options are default-pipeline,",
        ),
        ("any(inline{max-growth=x})", "1:23: error: `max-growth` cannot be `x`"),
        (
            "any(inline{max-growth=1 max-growth=2})",
            "1:25: error: the option `max-growth` is given twice",
        ),
        ("any(inline{default-pipeline=cse,x})", "1:33: error: there is no pass `x`"),
        (
            "any(canonicalize{region-simplify})",
            "error: `region-simplify` must be one of disabled, normal, aggressive",
        ),
    ] {
        fails_with(PassRegistry::new().pipeline(text), message);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let options = format!("any({}{})", "inline{default-pipeline=".repeat(200), "}".repeat(200));
    for text in ["any(".repeat(100_000), options] {
        fails_with(PassRegistry::new().pipeline(&text), "nest at most 100 deep");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_with_a_place(
        pieces in proptest::collection::vec(0..14usize, 0..12)
    ) {
        let words = ["any(", "inline{", "cse", "default-pipeline=", "{", "}", "(", ")", ",", " ", "'", "\"", "=", "é"];
        let text: String = ["any("].into_iter().chain(pieces.into_iter().map(|index| words[index])).collect();
        if let Err(error) = PassRegistry::new().pipeline(&text) {
            assert!(error.position().unwrap().column as usize <= text.len() + 1);
        }
    }
}

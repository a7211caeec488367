use crate::is_refused;

#[test]
fn counts() {
    is_refused(
        r#"%5 = "test.pick"() : () -> f32"#,
        "'test.pick' op requires a single operand, but found 0",
    );
    is_refused(r#""test.call_like"() : () -> ()"#, "expected 1 or more operands, but found 0");
    is_refused(r#""test.even"(%0, %1) : (i32, i32) -> ()"#, "equally many");
    is_refused(r#""test.blocks"() ({}) : () -> ()"#, "expected 2 or more regions, but found 1");
    is_refused(
        r#""test.blocks"() ({}, {}) : () -> ()"#,
        "region #0 ('main') failed to verify constraint: region with at least 1 blocks",
    );
    is_refused(r#""test.jump"() : () -> ()"#, "requires at least 1 successor");
}

#[test]
fn segment_sizes() {
    let op = |sizes: &str| {
        let results = "resultSegmentSizes = array<i32: 0, 0>";
        format!(
            r#""test.segments"(%0, %1) <{{operandSegmentSizes = array<i32: {sizes}>, {results}}}> : (i32, i32) -> ()"#
        )
    };
    is_refused(&op("1, 1"), "must have 3 elements, but got 2");
    is_refused(&op("1, 1, 1"), "operand count (2) does not match with the total size (3)");
    is_refused(&op("1, 2, -1"), "negative");
    is_refused(
        &op("0, 1, 1"),
        "operand group starting at #0 requires 1 element, but found 0 (in `first`)",
    );
    is_refused(r#""test.segments"(%0) : (i32) -> ()"#, "does not match with the total size (0)");
    is_refused(
        r#""test.lists"(%0) <{groups_segments = array<i32: 2>}> : (i32) -> ()"#,
        "total size (2) specified in attribute 'groups_segments'",
    );
}

#[test]
fn messages_name_the_field_and_what_was_expected_and_found() {
    is_refused(
        r#"%5 = "test.pick"(%0) : (i32) -> i32"#,
        "operand #0 must be a `VectorType`, but got 'i32' (in `vector`)",
    );
    is_refused(r#""test.props"() <{shown = "1"}> : () -> ()"#, r#"but got "1""#);
    is_refused("test.named @a times 0", "attribute 'repeat' failed to satisfy constraint");
    is_refused(
        r#"%5 = "test.pick"(%4) : (vector<2xf32>) -> i8"#,
        "failed to verify that the type of `element` is the element type of `vector`: expected 'f32', but got 'i8'",
    );
    is_refused(
        r#"%5 = "test.compare"(%2, %4) : (f32, vector<2xf32>) -> i1"#,
        "requires all operands to have the same type, but operand #0 is 'f32'",
    );
    is_refused(
        r#""test.loop"(%0) ({ test.yield }) : (i32) -> ()"#,
        "`finals` has as many values as `inits`",
    );
    is_refused(
        r#"%5 = "test.twice"(%3) : (i1) -> tuple<>"#,
        "inferred type(s) 'tuple<i1, i1>' are incompatible with return type(s) of operation 'tuple<>'",
    );
}

#[test]
fn own_checks_run_after_the_declared_ones() {
    is_refused(r#""test.checked"(%4) : (vector<2xf32>) -> ()"#, "an integer of at most 32 bits");
    is_refused(r#""test.checked"() : () -> ()"#, "needs an operand");
    is_refused(
        r#""test.checked"(%2) : (f32) -> ()"#,
        "'test.checked' op cannot start with a float",
    );
    is_refused(r#""test.checked"(%0, %0, %2) : (i32, i32, f32) -> ()"#, "costs too much");
}

#[test]
fn structural_traits() {
    is_refused("test.yield", "expects parent op 'test.loop'");
    is_refused("test.loop() { yield \n yield }", "must be the last operation in the parent block");
    is_refused(
        r#""test.loop"() ({ "demo.end"() : () -> () }) : () -> ()"#,
        "to end with 'test.yield'",
    );
    is_refused(
        "test.blocks { test.jump ^a(%0) [] ^a: test.jump ^a() [] } cases[]",
        "passes 1 operands to successor #0, which takes 0",
    );
    is_refused(r#""test.unknown"() : () -> ()"#, "is not an op of the dialect `test`");
}

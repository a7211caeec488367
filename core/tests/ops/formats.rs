use crate::{is_refused, prints_as, round_trips};

#[test]
fn optional_and_variadic_values() {
    round_trips("test.segments %0[] -> () ()");
    round_trips("%wide:2, %narrow = test.segments %0 or %2 : f32[%1, %0] {note} -> (i8, i16) (i1)");
    round_trips("%narrow = test.segments %0[%1] -> () (i1)");
    round_trips("test.even %0, %1, %2, %3, %4 : i32, i32, f32, i1, vector<2xf32>");
    is_refused("test.even %0, %1 : i32, i32", "needs 1 operands, not 2");
    is_refused("test.even %0 : i32, i32", "has 1 operands, but 2 types");
}

#[test]
fn lists_of_lists() {
    round_trips("test.lists (%0, %2), (), (%3) : (i32, f32), (), (i1)");
    round_trips("test.lists  : ");
}

#[test]
fn plain_values() {
    round_trips(
        r#"test.plain -3, "a\0A", 1.500000e+00, [1, 2], true, <dark_blue> <read | run> "very high" of f32"#,
    );
    prints_as(
        r#"test.plain 0, "", 2.0, [], false, #test.colour<red> <read|write|run> low of i1"#,
        r#"test.plain 0, "", 2.000000e+00, [], false, <red> <all> low of i1"#,
    );
    is_refused(r#"test.plain 0, "", 2.0, [], false, <green>"#, "one of `red`, `dark_blue`");
}

#[test]
fn optional_and_defaulted_attributes() {
    round_trips("test.named @a");
    round_trips(
        r#"test.named @"b c" times 3 loud size <8> {hiddenColour = #test.colour<dark_blue>, note = "n", z}"#,
    );
    prints_as("test.named @a times 1 {hiddenColour = #test.colour<red>}", "test.named @a");
    is_refused("test.named @a times", "expected attribute value");
    is_refused("test.named @a times 2 {repeat = 3 : i32}", "more than once");
}

#[test]
fn regions_and_successors() {
    round_trips("test.blocks {\n  \"demo.end\"() : () -> ()\n} cases[]");
    round_trips(
        "test.blocks attributes {a} {
^bb0(%arg0: i32):
  test.jump ^bb1(%arg0) [^bb2, ^bb2]
^bb1(%5: i32):  // pred: ^bb0
  %6 = test.all ^bb2, ^bb2 with {
  }, {
  } -> (i1)
^bb2:  // 5 preds: ^bb0, ^bb0, ^bb1, ^bb1, ^bb2
  test.all ^bb2 with {
  } -> ()
} else {
  \"demo.end\"() : () -> ()
} cases[{
}, {
}]",
    );
}

#[test]
fn implicit_terminators_and_default_dialects() {
    round_trips("test.loop() {\n}");
    round_trips("test.loop() {\n  yield {kept}\n}");
    round_trips("%5 = test.loop(%0) : i32 {\n^bb0(%arg0: i32):\n  yield %arg0 : i32\n}");
}

#[test]
fn literals_and_spacing() {
    round_trips("test.spacing(  %0x%1) -> {}\n...");
}

#[test]
fn whole_op_directives() {
    round_trips("%5:2 = test.call_like(%0, %2) : (i32, f32) -> (i1, i8)");
    round_trips("test.call_like(%0) : (i32) -> ()");
    round_trips("%a, %b = test.qualified <1>, #test.size<2> : <i1>, !test.box<i8>");
    round_trips("test.props 1 <{other = 2 : i32}> {loose}");
    round_trips("test.props 1");
}

#[test]
fn else_branches_and_clauses() {
    round_trips("test.else alone slow");
    round_trips("test.else with %0 fast");
    round_trips("test.clauses");
    prints_as(
        "test.clauses colour <red> nowait threads(%0)",
        "test.clauses threads(%0) nowait colour <red>",
    );
    is_refused("test.clauses nowait nowait", "`nowait` clause is given twice");
}

#[test]
fn custom_directives_and_hand_written_syntax() {
    round_trips("test.custom 0 %0 notes");
    round_trips("test.custom 1 %2 : f32 *** notes {a = 1 : i64}");
    prints_as(
        "%x = test.hand %0: f32 = %2 {\n  \"demo.use\"(%0) : (f32) -> ()\n} {a}",
        "%_2_hands = test.hand %inner: f32 = %2 {\n  \"demo.use\"(%inner) : (f32) -> ()\n} {a}",
    );
    round_trips(r#""test.no.syntax"(%0) <{build = 1 : i32}> : (i32) -> ()"#);
    is_refused("test.no.syntax", "has no custom form");
}

#[test]
fn inferred_types() {
    let used_as =
        |op: &str, ty: &str| round_trips(&format!("%5 = {op}\n\"demo.use\"(%5) : ({ty}) -> ()"));
    used_as("test.compare %4, %4 : vector<2xf32>", "vector<2xi1>");
    used_as("test.pick %4 : vector<2xf32>", "f32");
    used_as("test.wrap %2 : <f32>", "!test.box<f32>");
    used_as("test.literal 7 : i8", "i8");
    used_as("test.twice %3 : i1", "tuple<i1, i1>");
    used_as("test.memory from %0", "!test.token");
    is_refused("%5 = test.pick %2 : f32", "`f32` gives none");
    is_refused("%5 = test.literal [1]", "follows from `value`, which has none");
}

use crate::built;
use crate::dialect::*;
use dialekt::prelude::*;

#[test]
fn take_only_what_cannot_be_inferred() {
    let text = built(|b, [_, _, float, bit, vector]| {
        let outcome = CompareOp::build(b, vector, vector).outcome(b);
        let element = PickOp::build(b, vector).element(b);
        let pair = TwiceOp::build(b, bit).pair(b);
        let token = MemoryOp::build(b).fresh(b);
        let literal = LiteralOp::build(b, IntegerAttr::index(b.context(), 1).into()).result(b);
        WrapOp::build(b, float, BoxType::get(b.context(), float.ty(b)));
        let types = [outcome, element, pair, token, literal].map(|value| value.ty(b).to_string());
        assert_eq!(types, ["vector<2xi1>", "f32", "tuple<i1, i1>", "!test.token", "index"]);
    });
    assert_eq!(text.lines().count(), 6);
}

#[test]
fn take_optional_parts_by_name() {
    let text = built(|b, [int, other, float, ..]| {
        let (label, ty) = (StringAttr::get(b.context(), "a"), float.ty(b));
        NamedOp::build(b, label);
        NamedOp::builder(label).repeat(2).loud(true).note("n").build(b);
        SegmentsOp::builder(int, &[other], &[ty]).maybe(float).narrow(ty).build(b);
        ListsOp::build(b, &[&[int, float], &[]]);
    });
    let expected = r#"test.named @a
test.named @a times 2 loud {note = "n"}
%wide, %narrow = test.segments %0 or %2 : f32[%1] -> (f32) (f32)
test.lists (%0, %2), () : (i32, f32), ()"#;
    assert_eq!(text, expected);
}

#[test]
fn fill_regions_through_closures() {
    let text = built(|b, [int, ..]| {
        LoopOp::build(b, &[int]).build_body(b, |b, arguments| {
            LoopOp::build(b, &[]).build_body(b, |_, _| {});
            YieldOp::build(b, arguments);
        });
    });
    assert_eq!(
        text,
        "%5 = test.loop(%0) : i32 {\n^bb0(%arg0: i32):\n  loop() {\n  }\n  yield %arg0 : i32\n}"
    );
}

#[test]
fn setters_keep_segment_sizes_right() {
    let text = built(|b, [int, other, float, bit, _]| {
        let op = SegmentsOp::build(b, int, &[], &[]);
        op.set_rest(b, &[other, other]);
        op.set_maybe(b, Some(float));
        op.set_first(b, other);
        assert_eq!(
            (op.first(b), op.maybe(b), op.rest(b).len(), op.narrow(b)),
            (other, Some(float), 2, None)
        );
        op.set_maybe(b, None);

        let lists = ListsOp::build(b, &[]);
        lists.set_groups(b, &[&[bit], &[int, int]]);
        assert_eq!(lists.groups(b).iter().map(Values::len).collect::<Vec<_>>(), [1, 2]);

        let named = NamedOp::build(b, StringAttr::get(b.context(), "a"));
        assert_eq!(
            (named.repeat(b), named.loud(b), named.note(b), named.hidden(b)),
            (1, false, None, Colour::Red)
        );
        named.set_loud(b, true);
        let size = SizeAttr::get(b.context(), 4);
        named.set_size(b, Some(size));

        let generic = GenericOp::builder().r#type(int).build_(5).build(b);
        assert_eq!((generic.r#type(b), generic.build_(b)), (Some(int), Some(5)));
        b.erase(generic);
    });
    let expected = "test.segments %1[%1, %1] -> () ()\ntest.lists (%3), (%0, %0) : (i1), (i32, i32)\ntest.named @a loud size <4>";
    assert_eq!(text, expected);
}

#[test]
#[should_panic(
    expected = "cannot build `test.pick`: the type of `element` is the element type of `vector`, and `f32` gives none"
)]
fn say_why_a_type_cannot_be_inferred() {
    built(|b, [_, _, float, ..]| _ = PickOp::build(b, float));
}

#[test]
fn an_invalid_op_prints_in_generic_form() {
    let ctx = Context::new();
    let mut ir = Ir::new(&ctx);
    let op = ir.builder(InsertPoint::Detached).insert(&OpState::new(OpName::of::<PropsOp>(&ctx)));
    assert_eq!(op.display(&ir).to_string(), "\"test.props\"() : () -> ()\n");
}

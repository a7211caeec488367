use super::*;

const PLAIN: &str = "inline{default-pipeline=''}";

#[test]
fn callees_are_simplified_inlined_and_erased_unless_public() {
    let callee = |visibility: &str, body: &str| {
        format!("t.func {visibility} @g(%x: i32) -> i32 {{ {body} }}")
    };
    let (long, short) =
        ("%0 = t.same %x %1 = t.neg %0 t.return %1 : i32", "%1 = t.neg %x t.return %1 : i32");
    let caller =
        function("%0 = t.call @g(%a) : (i32) -> i32 %1 = t.call @g(%0) : (i32) -> i32 t.use %1");
    turns("inline", &(callee("private", long) + &caller), &function("t.use %a"));
    turns("inline", &(callee("", long) + &caller), &(callee("", short) + &function("t.use %a")));
}

#[test]
fn casts_join_a_call_to_its_callee() {
    let callee = "t.func private @g(%x: i64) -> i64 { t.return %x : i64 }";
    turns(
        PLAIN,
        &format!("{callee} {}", function("%0 = t.call @g(%a) : (i32) -> i32 t.use %0")),
        &function("%0 = t.cast %a : i32 to i64 %1 = t.cast %0 : i64 to i32 t.use %1"),
    );
    let impossible = format!("{callee} {}", function("%0 = t.call @g(%a) : (i32) -> f32"));
    turns(PLAIN, &impossible, &impossible);
}

#[test]
fn several_blocks_go_only_where_several_may_be() {
    let callee = "t.func private @g(%x: i32) -> i32 { t.br ^end ^end: t.return %x : i32 }";
    let call = "%0 = t.call @g(%a) : (i32) -> i32";
    turns(
        PLAIN,
        &format!("{callee} {}", function(&format!("t.store %a {call} t.use %0"))),
        &function("t.store %a t.br ^end ^end: t.br ^rest(%a : i32) ^rest(%0: i32): t.use %0"),
    );
    let wrapped = format!("{callee} {}", function(&format!("%w = t.wrap {{ {call} t.yield %0 }}")));
    turns(PLAIN, &wrapped, &wrapped);
}

#[test]
fn what_a_dialect_does_not_allow_stays() {
    for body in [
        "t.pinned",
        r#""u.unknown"() : () -> ()"#,
        "t.call @g() : () -> ()",
        "t.call @f() : () -> ()",
    ] {
        let input = format!(
            "t.func private @g() {{ {body} t.return }} {}",
            function("t.call @g() : () -> ()")
        );
        turns("inline", &input, &input);
    }
}

#[test]
fn references_never_move_to_another_table() {
    let input = format!(
        "module @m {{ t.func private @h() t.func @g() {{ t.call @h() : () -> () t.return }} }} {}",
        function("t.call @m::@g() : () -> ()")
    );
    turns("inline", &input, &input);
}

#[test]
fn locations_name_the_call_site() {
    let input = r#"t.func private @g(%x: i32) { t.use %x loc("inner") t.return }
        t.func @f(%a: i32) { t.call @g(%a) : (i32) -> () loc("outer") t.return }"#;
    let (_, result) = edited(input, |ir, module| {
        dialekt::pass::Inline::default().run(ir, module)?;
        let op = module.descendants(ir).find(|op| op.isa::<dialect::UseOp>(ir)).unwrap();
        assert_eq!(op.location(ir).to_attr().to_string(), r#"loc(callsite("inner" at "outer"))"#);
        Ok(())
    });
    result.unwrap();
}

/// `@f0` calls `@f1` and so on, each with `body` around the call, which is written `CALL`.
fn chain(length: usize, body: impl Fn(usize) -> String) -> String {
    let link = |index: usize| {
        let call = format!("t.call @f{}(%a) : (i32) -> ()", index + 1);
        let body =
            body(index).replace("CALL", if index + 1 < length { &call } else { "t.store %a" });
        format!(
            "t.func {} @f{index}(%a: i32) {{ {body} t.return }}\n",
            if index > 0 { "private" } else { "" }
        )
    };
    (0..length).map(link).collect()
}

#[test]
fn a_long_chain_is_inlined_in_order() {
    let step = |index| format!("t.use %a {{t.step = {index}}}\n");
    let steps: String = (0..2000).map(step).collect();
    let expected = format!("t.func @f0(%a: i32) {{ {steps} t.store %a t.return }}");
    turns("inline", &chain(2000, |index| step(index) + "CALL"), &expected);
}

#[test]
fn a_chain_that_is_cut_is_inlined_on_both_sides() {
    for cut in 1..12 {
        let body = |index| if index == cut { "t.pinned CALL" } else { "CALL" }.to_owned();
        let text = after("inline", &chain(20, body));
        assert_eq!(
            (text.matches("t.func").count(), text.matches("t.call").count()),
            (2, 1),
            "{text}"
        );
    }
}

#[test]
fn doubling_at_each_level_is_stopped() {
    let text = after("inline{max-growth=50}", &chain(64, |_| "CALL CALL".into()));
    let lines = text.lines().count();
    assert!(lines < 64 * (50 + 10) && text.contains("t.call"), "{lines}");
}

#[test]
fn the_output_grows_no_faster_than_the_input_however_calls_fan_out() {
    let calls = |index| "CALL\n".repeat([300, 10, 10, 1][index]);
    let text = after("inline{max-growth=100}", &chain(4, calls));
    assert!(text.lines().count() < 20 * 330 && text.contains("t.call"));
}

#[test]
fn a_costly_callee_is_moved_but_not_copied() {
    let calls = |count| {
        move |index| if index == 0 { "CALL\n".repeat(count) } else { "t.use %a\n".repeat(300) }
    };
    let left = |options: &str, count| {
        after(&format!("inline{{{options}}}"), &chain(2, calls(count))).matches("t.call").count()
    };
    assert_eq!([left("", 1), left("", 3), left("max-cost=300", 3)], [0, 3, 0]);
    assert_eq!(left("max-cost=-1 max-growth=700", 3), 1);
}

#[test]
fn a_hook_sees_each_copy() {
    let hook = dialekt::pass::InlineHook::new(|ir, _, callee, body| {
        let first = body.ops(ir).next().unwrap();
        ir.set_attr(first, "t.from", callee.symbol_name(ir).unwrap());
    });
    let pass = dialekt::pass::Inline { hook, ..Default::default() };
    let (text, _) = edited(&chain(2, |_| "CALL CALL".into()), |ir, module| pass.run(ir, module));
    assert_eq!(text.matches(r#"t.from = "f1""#).count(), 2);
}

#[test]
fn a_callee_that_may_return_from_a_nested_region_stays() {
    let input = format!(
        "t.func private @g(%x: i32) {{ %0 = t.wrap {{ t.yield %x }}  t.use %0  t.return }} {}",
        function("t.call @g(%a) : (i32) -> ()")
    );
    turns("inline", &input, &input);
}

#[test]
fn the_threshold_compares_the_callee_with_its_caller() {
    let input = chain(2, |index| "t.use %a\n".repeat(index * 3) + "CALL");
    assert!(after("inline{inlining-threshold=199}", &input).contains("t.call"));
    assert!(!after("inline{inlining-threshold=200}", &input).contains("t.call"));
}

#[test]
fn a_kind_of_callable_may_have_its_own_pipeline() {
    let input = function("%0 = t.neg %a  %1 = t.neg %0  t.use %1");
    turns("inline{op-pipelines=t.func(cse)}", &input, &input);
    turns("inline{op-pipelines=t.box(cse)}", &input, &function("t.use %a"));
}

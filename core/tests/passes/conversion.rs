use super::dialect::*;
use super::*;
use dialekt::conversion::reconcile_casts;

/// `index` becomes `i32`, and a tuple its parts.
fn types(ctx: &Context) -> TypeConverter<'_> {
    let mut types = TypeConverter::new();
    types.add(|_: IndexType| Some(I32::build(ctx)));
    types
        .add_many(|tuple: TupleType, types| Some(types.convert_all(tuple.types().iter().copied())));
    types
}

fn converted(
    input: &str,
    is_full: bool,
    set_up: impl FnOnce(&mut Conversion<'_>),
) -> (String, Result) {
    edited(input, |ir, module| {
        let mut conversion = Conversion::new(types(ir.context()));
        set_up(conversion.legal_dialect::<T>());
        if is_full {
            conversion.apply_full(ir, module)
        } else {
            conversion.apply_partial(ir, module)
        }
    })
}

#[track_caller]
fn gives((text, result): (String, Result), expected: &str) {
    result.unwrap();
    assert_eq!(text, normal(expected));
}

fn abs_to_neg<'c>(op: AbsOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let input = rewriter.converted(op.input(rewriter))?;
    rewriter.replace_with(op, |builder| NegOp::build(builder, input));
    Some(())
}

fn neg_to_same<'c>(op: NegOp<'c>, rewriter: &mut ConversionRewriter<'_, 'c>) -> Option<()> {
    let input = op.input(rewriter);
    rewriter.replace_with(op, |builder| SameOp::build(builder, input));
    Some(())
}

#[test]
fn signatures_convert_to_one_type_several_or_none() {
    let input = "t.func @f(%p: tuple<index, f32> {t.a}, %n: tuple<> {t.b}, %i: index) -> tuple<index, f32> {
        %r:2 = t.call @g(%n, %p) : (tuple<>, tuple<index, f32>) -> (tuple<>, tuple<index, f32>)
        t.br ^end(%r#0, %r#1, %i : tuple<>, tuple<index, f32>, index)
    ^end(%x: tuple<>, %y: tuple<index, f32>, %z: index):
        t.return %y : tuple<index, f32>
    }
    t.func private @g(tuple<>, tuple<index, f32>) -> (tuple<>, tuple<index, f32>)
    t.func private @h((index) -> tuple<>)";
    let expected = "t.func @f(%p: i32 {t.a}, %q: f32 {t.a}, %i: i32) -> (i32, f32) {
        %r:2 = t.call @g(%p, %q) : (i32, f32) -> (i32, f32)
        t.br ^end(%r#0, %r#1, %i : i32, f32, i32)
    ^end(%x: i32, %y: f32, %z: i32):
        t.return %x, %y : i32, f32
    }
    t.func private @g(i32, f32) -> (i32, f32)
    t.func private @h((i32) -> ())";
    gives(converted(input, true, |conversion| _ = conversion.convert_signatures()), expected);
}

#[test]
fn what_a_pattern_builds_is_converted_and_legal_ops_are_left_alone() {
    let input = function("%0 = t.abs %a %1 = t.abs %b {t.keep} t.use %0, %1");
    let result = converted(&input, true, |conversion| {
        conversion.legal_op_if(|op: AbsOp, ir, _| !op.discardable_attrs(ir).is_empty());
        conversion.illegal_op::<NegOp>().pattern(neg_to_same).pattern(abs_to_neg);
    });
    gives(result, &function("%0 = t.same %a %1 = t.abs %b {t.keep} t.use %0, %1"));
}

#[test]
fn benefits_order_the_patterns_and_one_that_declines_leaves_no_cast() {
    let input =
        "t.func @f(%i: index) { %0 = t.cast %i : index to i32 %1 = t.neg %0 t.use %1 t.return }";
    let result = converted(input, true, |conversion| {
        conversion.illegal_op::<NegOp>().pattern(|_: NegOp, _| panic!("a better pattern applies"));
        conversion.pattern_with_benefit(2, neg_to_same).pattern_with_benefit(
            3,
            |op: NegOp, rewriter| {
                rewriter.converted(op.block(rewriter)?.argument(rewriter, 0)).and(None)
            },
        );
    });
    gives(result, &input.replace("t.neg", "t.same"));
}

#[test]
fn a_failure_names_the_op_and_keeps_what_was_converted() {
    let (text, result) =
        converted(&function("%0 = t.neg %a \n %1 = t.abs %0"), false, |conversion| {
            conversion.illegal_op::<AbsOp>().illegal_op::<NegOp>().pattern(neg_to_same);
        });
    fails_with(result, "3:7: error: 't.abs' op is illegal, and no pattern converts it");
    assert_eq!(text, normal(&function("%0 = t.same %a %1 = t.abs %0")));
}

const UNKNOWN_USER: &str = r#"t.func @f(%i: index) { "u.use"(%i) : (index) -> () t.return }"#;

#[test]
fn only_a_partial_conversion_leaves_unknown_ops_and_casts() {
    let expected = r#"t.func @f(%i: i32) {
        %0 = builtin.unrealized_conversion_cast %i : i32 to index
        "u.use"(%0) : (index) -> () t.return }"#;
    gives(
        converted(UNKNOWN_USER, false, |conversion| _ = conversion.convert_functions()),
        expected,
    );
    let (_, result) =
        converted(UNKNOWN_USER, true, |conversion| _ = conversion.convert_functions());
    fails_with(result, "'u.use' op is not declared legal");
    let (_, result) = converted(UNKNOWN_USER, true, |conversion| {
        conversion.convert_functions().legal_dialect_if("u", |_, _, _| true);
    });
    fails_with(result, "'u.use' op needs (index) where there is (i32)");
}

#[test]
fn a_hook_builds_the_casts_that_remain() {
    let result = edited(UNKNOWN_USER, |ir, module| {
        let mut types = types(ir.context());
        types.materialize(|builder, values, types| {
            Some(vec![CastOp::build(builder, values[0], types[0]).result(builder)])
        });
        let mut conversion = Conversion::new(types);
        conversion.convert_functions().other_ops_legal_if(|_, _, _| true).apply_full(ir, module)
    });
    let expected = r#"t.func @f(%i: i32) {
        %0 = t.cast %i : i32 to index "u.use"(%0) : (index) -> () t.return }"#;
    gives(result, expected);
}

#[test]
fn partial_conversions_add_up() {
    let input =
        "t.func @f(%i: index) -> index { %0 = t.cast %i : index to index t.return %0 : index }";
    let result = edited(input, |ir, module| {
        let start = || Conversion::new(types(ir.context()));
        let [mut casts, mut signatures] = [start(), start()];
        casts.convert_types_of::<CastOp>().apply_partial(ir, module)?;
        signatures.convert_signatures().apply_partial(ir, module)?;
        reconcile_casts(ir, module);
        Ok(())
    });
    gives(result, &input.replace("index", "i32"));
}

#[test]
fn patterns_that_go_in_circles_are_reported() {
    let (_, result) = converted(&function("%0 = t.abs %a"), false, |conversion| {
        conversion.illegal_op::<AbsOp>().pattern(|op: AbsOp, rewriter| {
            let input = op.input(rewriter);
            rewriter.replace_with(op, |builder| AbsOp::build(builder, input));
            Some(())
        });
    });
    fails_with(result, "2:6: error: the conversion does not end");
}

#[test]
fn a_final_pattern_comes_last_and_its_error_is_about_the_op() {
    let input = function("%0 = t.neg %a \n %1 = t.abs %0");
    let (text, result) = converted(&input, false, |conversion| {
        conversion.illegal_op::<AbsOp>().illegal_op::<NegOp>();
        conversion.final_pattern(|_: NegOp, _| bail!("is not reached")).pattern(neg_to_same);
        conversion.final_pattern(|_: AbsOp, _| bail!("has no sign"));
    });
    fails_with(result, "3:7: error: 't.abs' op has no sign");
    assert_eq!(text, normal(&input.replace("t.neg", "t.same")));
}

fn negs_to_same(ir: &mut Ir<'_>, root: Op) -> Result {
    ir.walk_mut(root, WalkOrder::Post, |ir, op: NegOp| {
        let input = op.input(ir);
        ir.builder_before(op).replace_with(op, |builder| SameOp::build(builder, input));
    });
    Ok(())
}

#[test]
fn a_sweep_takes_turns_with_the_patterns() {
    let input = function("%0 = t.neg %a %1 = t.abs %0 t.use %1");
    let result = converted(&input, true, |conversion| {
        conversion
            .illegal_op::<AbsOp>()
            .illegal_op::<NegOp>()
            .pattern(abs_to_neg)
            .sweep(negs_to_same);
    });
    gives(result, &function("%0 = t.same %a %1 = t.same %0 t.use %1"));
}

#[test]
fn the_error_of_a_sweep_counts_only_if_ops_are_left() {
    let run = |body: &str| {
        converted(&function(body), false, |conversion| {
            conversion.illegal_op::<AbsOp>().illegal_op::<NegOp>().pattern(neg_to_same);
            conversion.sweep(|_, _| bail!("the sweep fails"));
        })
    };
    gives(run("%0 = t.neg %a"), &function("%0 = t.same %a"));
    fails_with(run("%0 = t.abs %a").1, "the sweep fails");
}

#[test]
fn in_parallel_gives_the_same_even_if_a_body_edits_the_module() {
    let input =
        "t.func @f(%i: index, %a: i32) -> index { %0 = t.abs %a t.use %0 t.return %i : index }
        t.func @g(%i: index, %a: i32) -> index { %0 = t.neg %a t.use %0 t.return %i : index }";
    let run = |is_parallel: bool| {
        converted(input, true, |conversion| {
            conversion.convert_signatures().illegal_op::<AbsOp>().illegal_op::<NegOp>();
            conversion.pattern(neg_to_same).pattern(|op: AbsOp, rewriter| {
                let module = op.enclosing::<ModuleOp>(rewriter)?;
                rewriter.set_attr(module, "t.had_abs", true);
                abs_to_neg(op, rewriter)
            });
            if is_parallel {
                conversion.in_parallel();
            }
        })
    };
    let (expected, result) = run(false);
    result.unwrap();
    assert!(expected.contains("t.had_abs") && !expected.contains("index"), "{expected}");
    gives(run(true), &expected);
}

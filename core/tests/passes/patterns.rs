use super::dialect::*;
use super::*;

fn neg_to_abs<'c>(op: NegOp<'c>, rewriter: &mut Rewriter<'_, 'c>) -> Option<()> {
    let input = op.input(rewriter);
    rewriter.replace_with(op, |builder| AbsOp::build(builder, input));
    Some(())
}

const NEGATION: &str = "%0 = t.neg %a \n t.use %0";

#[test]
fn the_highest_benefit_wins_and_then_the_first() {
    for (benefits, winner) in [([1, 3, 2], 1), ([2, 1, 2], 0), ([1, 1, 5], 2)] {
        let (text, result) = edited(&function(NEGATION), |ir, module| {
            let mut patterns = Patterns::new();
            for (amount, benefit) in (0..).zip(benefits) {
                patterns.add_with_benefit(benefit, move |op: NegOp, rewriter| {
                    let input = op.input(rewriter);
                    rewriter.replace_with(op, |builder| ShiftOp::build(builder, input, amount));
                    Some(())
                });
            }
            Greedy::new(&patterns).run(ir, module).map(drop)
        });
        result.unwrap();
        assert!(text.contains(&format!("by {winner}")), "{text}");
    }
}

#[test]
fn what_a_pattern_makes_is_rewritten_too() {
    let input = function("%0 = t.abs %a \n %1 = t.neg %0 \n t.use %1");
    let (text, _) = edited(&input, |ir, module| {
        let mut patterns = Patterns::new();
        let driver = Greedy::new(patterns.add(neg_to_abs));
        assert!(driver.run(ir, module)?.changed);
        assert!(!driver.run(ir, module)?.changed);
        Ok(())
    });
    assert_eq!(text, normal(&function("%0 = t.abs %a \n t.use %0")));
}

#[test]
fn patterns_that_never_settle_are_reported() {
    let (_, result) = edited(&function(NEGATION), |ir, module| {
        let mut patterns = Patterns::new();
        patterns.add(neg_to_abs).add(|op: AbsOp, rewriter| {
            let input = op.input(rewriter);
            rewriter.replace_with(op, |builder| NegOp::build(builder, input));
            Some(())
        });
        Greedy { max_rewrites_per_op: 1, ..Greedy::new(&patterns) }.run(ir, module).map(drop)
    });
    fails_with(result, "2:6: error: rewriting does not settle");
}

#[test]
fn regions_lose_unreachable_blocks_dead_arguments_and_dead_cycles() {
    let input = "t.func @f(%a: i32) {
        t.br ^loop(%a, %a : i32, i32)
    ^loop(%used: i32, %dead: i32):
        t.use %used
        %next = t.add %dead, %used
        t.br ^loop(%used, %next : i32, i32)
    ^unreachable:
        t.return
    }";
    let expected = "t.func @f(%a: i32) {
        t.br ^loop(%a : i32)
    ^loop(%used: i32):
        t.use %used
        t.br ^loop(%used : i32)
    }";
    turns("canonicalize", input, expected);
    turns("canonicalize{region-simplify=disabled}", input, input);
}

/// What the trace says while `rewrite` runs on a negation.
fn trace_of(rewrite: impl FnOnce(&mut Ir<'_>, Op) -> Result) -> (Vec<String>, Result) {
    let mut messages = Vec::new();
    let (_, result) = edited(&function(NEGATION), |ir, module| {
        ir.context().trace_patterns(true);
        let (result, remarks) = dialekt::diagnostic::capture(ir.context(), || rewrite(ir, module));
        messages.extend(remarks.into_iter().map(|remark| remark.message));
        result
    });
    (messages, result)
}

#[test]
fn the_trace_says_what_applies_and_why_a_pattern_declines() {
    let (trace, _) = trace_of(|ir, module| {
        let mut patterns = Patterns::new();
        patterns.add(|_: NegOp, rewriter| rewriter.decline("it is too early")).add(neg_to_abs);
        Greedy::new(&patterns).run(ir, module).map(drop)
    });
    assert_eq!(
        trace,
        ["pattern #1 declines 't.neg': it is too early", "pattern `neg_to_abs` applies to 't.neg'"]
    );
}

#[test]
fn a_failed_conversion_gives_the_reasons_of_its_patterns() {
    let (_, result) = trace_of(|ir, module| {
        let mut conversion = Conversion::default();
        conversion.illegal_op::<NegOp>().pattern(|_: NegOp, rewriter| rewriter.decline("no minus"));
        conversion.apply_partial(ir, module)
    });
    fails_with(result, "no pattern converts it\nnote: pattern #1 declines: no minus");
}

#[test]
fn patterns_are_filtered_by_name_and_may_be_made_at_run_time() {
    let (trace, _) = trace_of(|ir, module| {
        let (mut patterns, root) = (Patterns::new(), OpName::get(ir.context(), "t.neg"));
        patterns.add(neg_to_abs);
        patterns.add_named("loaded", Some(root), 1, |op, rewriter| {
            neg_to_abs(op.cast(rewriter), rewriter)
        });
        let filter = |name: &str| name != "neg_to_abs";
        Greedy { filter: Some(&filter), ..Greedy::new(&patterns) }.run(ir, module).map(drop)
    });
    assert_eq!(trace, ["pattern `loaded` applies to 't.neg'"]);
}

#[test]
fn a_round_starts_at_either_end_and_may_be_cut_short() {
    let input = "%0 = t.same %a  t.use %0  %1 = t.same %b  t.use %1";
    let once = "canonicalize{max-iterations=1 max-num-rewrites=1";
    turns_body(&format!("{once}}}"), input, "t.use %a  %1 = t.same %b  t.use %1");
    turns_body(&format!("{once} top-down=false}}"), input, "%0 = t.same %a  t.use %0  t.use %b");
}

#[test]
fn one_call_adds_an_argument_with_its_edges() {
    let looping = |blocks| format!("t.func @f(%a: i32, %b: i32) {{ {blocks} }}");
    let (text, result) = edited(&looping("t.br ^l  ^l: t.br ^l"), |ir, module| {
        let [enter, repeat, function, _] = module.post_order(ir)[..] else { unreachable!() };
        let [a, b] = function.region(ir, 0).arguments(ir).to_vec()[..] else { unreachable!() };
        let (block, ty, location) = (enter.successor(ir, 0), a.ty(ir), a.location(ir));
        ir.add_argument_with(block, ty, location, |_, edge| if edge.op == enter { a } else { b });
        let own = ir.add_argument(block, ty, location);
        ir.add_successor_operand(enter, 0, b);
        ir.add_successor_operand(repeat, 0, own);
        Ok(())
    });
    result.unwrap();
    let expected = "t.br ^l(%a, %b : i32, i32)  ^l(%x: i32, %y: i32): t.br ^l(%b, %y : i32, i32)";
    assert_eq!(text, normal(&looping(expected)));
}

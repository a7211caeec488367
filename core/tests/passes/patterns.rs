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

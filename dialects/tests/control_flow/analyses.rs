//! The analyses, on functions of `cf` and `scf`.

use dialekt::analysis::dataflow::{BackwardValues, DenseAnalysis, Direction, FlowGraph};
use dialekt::analysis::{
    Analyses, CallGraph, Constants, DominanceFrontiers, Liveness, LoopNest, PostDominance,
};
use dialekt::ir::Dominance;
use dialekt::prelude::*;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn with<R>(text: &str, look: impl for<'c> FnOnce(&mut Ir<'c>, Op, &mut Analyses<'c>) -> R) -> R {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    ctx.allow_unregistered_dialects(true);
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let analyses = &mut Analyses::new(ir);
    look(ir, *module, analyses)
}

/// The lines of a report about blocks, without the headings.
fn lines(report: impl ToString) -> Vec<String> {
    report.to_string().lines().filter_map(|line| Some(line.strip_prefix("  ")?.into())).collect()
}

fn first(ir: &Ir<'_>, root: Op, name: &str) -> Op {
    root.descendants(ir).find(|op| op.name(ir).as_str() == name).unwrap()
}

const NEST: &str = "func.func @f(%c: i1, %n: index) -> index {
      %one = arith.constant 1 : index
      cf.br ^outer(%n : index)
    ^outer(%i: index):
      cf.cond_br %c, ^inner, ^end
    ^inner:
      scf.for %j = %i to %n step %one { \"u.use\"(%j, %c) : (index, i1) -> () }
      cf.cond_br %c, ^inner, ^outer(%one : index)
    ^end:
      return %i : index
    }";

#[test]
fn results_print_with_the_names_of_the_ir() {
    with(NEST, |ir, module, analyses| {
        let f = first(ir, module, "func.func");
        let post = lines(analyses.get::<PostDominance>(ir, f).display(ir));
        assert_eq!(post[..4], ["^bb0: ^bb1", "^bb1: ^bb3", "^bb2: ^bb1", "^bb3: the end"]);
        let frontiers = lines(analyses.get::<DominanceFrontiers>(ir, f).display(ir));
        assert_eq!(frontiers[..3], ["^bb0: []", "^bb1: [^bb1]", "^bb2: [^bb1, ^bb2]"]);
        let loops = lines(analyses.get::<LoopNest>(ir, f).display(ir));
        assert_eq!(
            loops[2..],
            [
                "^bb2: in the loop of ^bb2, at depth 2",
                "^bb3: in no loop",
                "^bb0: in scf.for, at depth 3"
            ]
        );
        let live = lines(analyses.get::<Liveness>(ir, f).display(ir));
        assert_eq!(live[1], "^bb1: in [%arg0, %arg1, %c1], out [%arg0, %arg1, %c1, %0]");
        assert_eq!(live[3..], ["^bb3: in [%0], out []", "^bb0: in [%arg0], out []"]);
    });
}

#[test]
fn a_value_is_live_in_a_loop_that_uses_it_and_not_after_a_conditional_that_does() {
    for (holder, is_live) in [("scf.for %i = %n to %n step %n", true), ("scf.if %c", false)] {
        let text = format!(
            "func.func @f(%c: i1, %n: index, %x: i8) {{ {holder} {{ \"u.use\"(%x) : (i8) -> () }} return }}"
        );
        with(&text, |ir, module, analyses| {
            let (liveness, user) =
                (analyses.get::<Liveness>(ir, module), first(ir, module, "u.use"));
            assert_eq!(liveness.is_live_after(ir, user.operand(ir, 0), user), is_live);
        });
    }
}

const CALLS: &str = "func.func private @even(%n: i32, %k: i32) -> i32 {
      %r = func.call @odd(%n, %k) : (i32, i32) -> i32
      return %k : i32
    }
    func.func private @odd(%n: i32, %k: i32) -> i32 {
      %c = \"u.test\"(%n) : (i32) -> i1
      scf.if %c { %r = func.call @even(%n, %k) : (i32, i32) -> i32 }
      return %k : i32
    }
    func.func private @taken(%k: i32) { return }
    func.func @main(%n: i32) -> i32 {
      %k = arith.constant 7 : i32
      %f = func.constant @taken : (i32) -> ()
      func.call @taken(%k) : (i32) -> ()
      %r = func.call @even(%n, %k) : (i32, i32) -> i32
      return %r : i32
    }";

#[test]
fn the_call_graph_knows_cycles_and_escapes() {
    with(CALLS, |ir, module, analyses| {
        let graph = analyses.get::<CallGraph>(ir, module);
        let functions: Vec<Op> = module.children(ir).collect();
        let describe = |&it: &Op| {
            (graph.calls_to(it).len(), graph.may_have_unknown_calls(it), graph.is_recursive(it))
        };
        let expected = [(2, false, true), (1, false, true), (1, true, false), (0, true, false)];
        assert_eq!(functions.iter().map(describe).collect::<Vec<_>>(), expected);
        assert_eq!(graph.callees_first().last(), functions.last());
        assert!(
            graph
                .display(ir)
                .to_string()
                .ends_with("func.func @main: [func.func @even, func.func @taken]\n")
        );
    });
}

#[test]
fn constants_flow_through_calls_unless_the_callee_escapes() {
    with(CALLS, |ir, module, analyses| {
        let (graph, revision) = (analyses.get::<FlowGraph>(ir, module), ir.revision());
        let constants = Constants::new(ir, &graph);
        let report = lines(constants.display(ir));
        assert_eq!(report[1], "^bb0: [%arg1 = 7 : i32, %0 = 7 : i32]");
        assert!(
            report.contains(&"^bb0: []".into())
                && report.last().unwrap().ends_with("%0 = 7 : i32]")
        );
        assert_eq!(ir.revision(), revision);
    });
}

/// Whether a value can reach an unregistered op.
struct Observed;

impl<'c> BackwardValues<'c> for Observed {
    type Fact = bool;

    fn unknown(&mut self, _: &Ir<'c>, _: Value) -> bool {
        false
    }

    fn operand(&mut self, ir: &Ir<'c>, op: Op, _: usize, results: &[Option<bool>]) -> Option<bool> {
        Some(!op.name(ir).is_registered() || results.contains(&Some(true)))
    }
}

#[test]
fn backward_facts_flow_from_callees_to_their_callers() {
    with(CALLS, |ir, module, analyses| {
        let facts = analyses.get::<FlowGraph>(ir, module).backward(ir, &mut Observed);
        let call =
            module.descendants(ir).filter(|op| op.name(ir).as_str() == "func.call").last().unwrap();
        assert!(call.operands(ir).map(|value| facts.get(value) == Some(&true)).eq([true, false]));
    });
}

/// The marks that may have been passed, or are yet to be.
struct Marks<const IS_FORWARD: bool>;

impl<'c, const IS_FORWARD: bool> DenseAnalysis<'c> for Marks<IS_FORWARD> {
    type Fact = BTreeSet<&'c str>;
    const DIRECTION: Direction = if IS_FORWARD { Direction::Forward } else { Direction::Backward };

    fn boundary(&self, _: &Ir<'c>) -> Self::Fact {
        BTreeSet::new()
    }

    fn transfer(&self, ir: &Ir<'c>, op: Op, fact: &mut Self::Fact) {
        fact.extend(op.name(ir).as_str().strip_prefix("mark."));
    }
}

#[test]
fn dense_facts_flow_through_regions_and_calls_in_both_directions() {
    let text = r#"func.func private @g() { "mark.callee"() : () -> ()  return }
        func.func @f(%c: i1, %n: index) {
          "mark.start"() : () -> ()
          scf.if %c { "mark.then"() : () -> () } else { "mark.else"() : () -> ()  func.call @g() : () -> () }
          scf.for %i = %n to %n step %n { "mark.top"() : () -> ()  "mark.bottom"() : () -> () }
          return
        }"#;
    with(text, |ir, module, analyses| {
        let graph = analyses.get::<FlowGraph>(ir, module);
        let (past, future) = (graph.dense(ir, Marks::<true>), graph.dense(ir, Marks::<false>));
        let shown = |fact: Option<BTreeSet<&str>>| Vec::from_iter(fact.unwrap()).join(" ");
        let at = |name: &str| first(ir, module, &format!("mark.{name}"));
        assert_eq!(shown(past.before(ir, at("callee"))), "else start");
        assert_eq!(shown(past.before(ir, at("top"))), "bottom callee else start then top");
        assert_eq!(shown(future.before(ir, at("then"))), "bottom then top");
        assert_eq!(shown(future.before(ir, at("else"))), "bottom callee else top");
        assert_eq!(shown(future.before(ir, at("bottom"))), "bottom top");
    });
}

#[cfg(feature = "memref")]
#[test]
fn allocations_alias_only_their_own_views() {
    use dialekt::analysis::{Alias, Aliasing};
    let text = "func.func @f(%p: memref<4xi8>, %q: memref<4xi8>) {
          %a = memref.alloc() : memref<4xi8>
          %b = memref.alloca() : memref<4xi8>
          %v = memref.cast %a : memref<4xi8> to memref<?xi8>
          %w = memref.cast %v : memref<?xi8> to memref<4xi8>
          %u = \"u.make\"(%p, %q, %a, %b, %w) : (memref<4xi8>, memref<4xi8>, memref<4xi8>, memref<4xi8>, memref<4xi8>) -> memref<4xi8>
          memref.copy %p, %w : memref<4xi8> to memref<4xi8>
          return
        }";
    with(text, |ir, module, analyses| {
        let (aliasing, make) = (analyses.get::<Aliasing>(ir, module), first(ir, module, "u.make"));
        let ([p, q, a, b, w], u) =
            (make.operands(ir).to_vec().try_into().unwrap(), make.result(ir, 0));
        let found =
            [(p, p), (p, q), (p, w), (a, w), (b, w), (a, u)].map(|(x, y)| aliasing.alias(ir, x, y));
        assert_eq!(found, [Alias::Must, Alias::May, Alias::No, Alias::May, Alias::No, Alias::May]);
        let writes = |value| {
            aliasing.may_touch(ir, first(ir, module, "memref.copy"), EffectKind::Write, value)
        };
        assert_eq!([a, b, p].map(writes), [true, false, false]);
    });
}

/// The blocks that a path from `start` comes to without going through `avoided`.
fn reach(edges: &[Vec<usize>], start: usize, avoided: usize) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if block != avoided && seen.insert(block) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn control_flow_analyses_agree_with_their_definitions(edges in prop::collection::vec(prop::collection::vec(1..8usize, 0..4), 8)) {
        let block = |(index, targets): (usize, &Vec<usize>)| {
            let targets: Vec<String> = targets.iter().map(|to| format!("^b{to}")).collect();
            let list = if targets.is_empty() { String::new() } else { format!("[{}]", targets.join(", ")) };
            format!("^b{index}: \"u.br\"(){list} : () -> ()\n")
        };
        let text = format!("func.func @f() {{\n{}}}", edges.iter().enumerate().map(block).collect::<String>());
        with(&text, |ir, module, analyses| {
            let blocks: Vec<Block> = first(ir, module, "func.func").region(ir, 0).blocks(ir).collect();
            let (post, frontiers) = (analyses.get::<PostDominance>(ir, module), analyses.get::<DominanceFrontiers>(ir, module));
            let (nest, dominance) = (analyses.get::<LoopNest>(ir, module), analyses.get::<Dominance>(ir, module));
            let reached = reach(&edges, 0, 8);
            let dominates = |a: usize, b: usize| dominance.block_dominates(ir, blocks[a], blocks[b]);
            let ends = |from, avoided| reach(&edges, from, avoided).iter().any(|&it| edges[it].is_empty());
            for (a, b) in reached.iter().flat_map(|&a| reached.iter().map(move |&b| (a, b))) {
                if (0..8).all(|it| ends(it, 8)) {
                    assert_eq!(post.block_post_dominates(ir, blocks[a], blocks[b]), !ends(b, a));
                }
                let latches = || reached.iter().copied().filter(|&it| edges[it].contains(&b));
                let is_in_frontier = latches().any(|from| dominates(a, from)) && (a == b || !dominates(a, b));
                assert_eq!(frontiers.of(blocks[a]).contains(&blocks[b]), is_in_frontier);
                let is_in_loop = latches().filter(|&it| dominates(b, it)).any(|it| a == b || reach(&edges, a, b).contains(&it));
                let around = nest.loops().iter().find(|it| it.header == blocks[b]);
                assert_eq!(around.is_some_and(|it| nest.contains(it, blocks[a])), is_in_loop);
            }
        });
    }
}

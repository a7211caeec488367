//! The builders of `cf` and `scf`, and whether passes keep the meaning of their ops.
#![cfg(all(feature = "func", feature = "scf"))]

mod analyses;
mod builders;
mod generate;
mod interpret;

use dialekt::pass::{Canonicalize, Inline, PassRegistry, RegionSimplification};
use dialekt::prelude::*;
use dialekt_dialects::func::FuncOp;
use dialekt_dialects::scf::{ConvertToCf, IfOp};
use interpret::Stop;

/// Runs the last function of `text` before and after each pass. An input of `None` is poison.
/// Returns how each run of the original has stopped.
fn assert_keeps_meaning<const N: usize>(
    text: &str,
    passes: &[&dyn Pass],
    inputs: &[[Option<i64>; N]],
) -> Vec<Option<Stop>> {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let observe = |ir: &mut Ir<'_>| -> Vec<_> {
        let body = module.children(ir).last().unwrap().cast::<FuncOp>(ir).body(ir);
        inputs.iter().map(|inputs| interpret::run(ir, body, inputs)).collect()
    };
    let expected = observe(&mut ir);
    for pass in passes {
        let outcome = pass.run(&mut ir, *module).and_then(|()| ir.verify(module));
        outcome.unwrap_or_else(|error| panic!("{}: {error}\n{text}", pass.name()));
        for ((before, after), inputs) in expected.iter().zip(observe(&mut ir)).zip(inputs) {
            let (name, result) = (pass.name(), module.display(&ir));
            assert!(
                before.allows(&after),
                "{name} on {inputs:?}\n{before:?}\n{after:?}\n{text}\n{result}"
            );
        }
    }
    expected.into_iter().map(|behaviour| behaviour.stop).collect()
}

/// `SEEDS=n` tries more programs.
#[test]
fn passes_keep_the_meaning_of_random_programs() {
    let seeds = std::env::var("SEEDS").map_or(150, |count| count.parse().unwrap());
    let numbers = [[0, 1, 0], [1, 2, 1], [2, -5, 1], [127, -128, 0], [-1, 126, 0]];
    let poisoned = [[None, Some(67), Some(0)], [Some(3), Some(3), None]];
    let inputs = [&numbers.map(|inputs| inputs.map(Some))[..], &poisoned].concat();
    let (canonicalize, inline) = (Canonicalize::default(), Inline::default());
    let aggressive =
        Canonicalize { region_simplify: RegionSimplification::Aggressive, ..canonicalize.clone() };
    let bottom_up = Canonicalize { top_down: false, ..canonicalize.clone() };
    let mut stops = Vec::new();
    for text in (0..seeds).map(generate::program) {
        assert_keeps_meaning(&text, &[&canonicalize, &ConvertToCf, &inline], &inputs);
        assert_keeps_meaning(&text, &[&aggressive, &ConvertToCf, &bottom_up], &inputs);
        assert_keeps_meaning(&text, &[&bottom_up, &ConvertToCf, &aggressive], &inputs);
        stops.extend(assert_keeps_meaning(&text, &[&ConvertToCf, &canonicalize], &inputs));
    }
    let count = |stop| stops.iter().filter(|&&found| found == stop).count();
    assert!(count(None) > stops.len() / 2, "most runs must be defined, or they show little");
    assert!(count(Some(Stop::Endless)) > 0 && count(Some(Stop::Undefined)) > 0);
}

/// Each pass alone, and then all of them in an order that the seed picks.
#[test]
fn the_optimiser_keeps_the_meaning_of_random_programs() {
    let seeds = std::env::var("SEEDS").map_or(40, |count| count.parse().unwrap());
    let inputs =
        [[Some(0), Some(1), Some(0)], [Some(2), Some(-5), Some(1)], [Some(127), None, Some(0)]];
    let mut registry = PassRegistry::new();
    registry.add(ConvertToCf);
    let passes: Vec<&dyn Pass> = registry.passes().iter().map(|pass| &**pass).collect();
    for seed in 0..seeds {
        let text = generate::program(1000 + seed);
        passes.iter().for_each(|&pass| _ = assert_keeps_meaning(&text, &[pass], &inputs));
        let mut shuffled: Vec<_> = passes.iter().chain(&passes).copied().zip(1u64..).collect();
        shuffled.sort_by_key(|&(_, place)| {
            (place * 31 + seed).pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40
        });
        let shuffled: Vec<&dyn Pass> = shuffled.into_iter().map(|(pass, _)| pass).collect();
        assert_keeps_meaning(&text, &shuffled, &inputs);
    }
}

/// Each of the bounds and the step is an argument, or any constant.
#[test]
fn every_loop_over_three_bits_keeps_its_iterations() {
    fn triples<T: Copy>(choices: [&[T]; 3]) -> Vec<[T; 3]> {
        let pairs = choices[0].iter().flat_map(|&a| choices[1].iter().map(move |&b| (a, b)));
        pairs.flat_map(|(a, b)| choices[2].iter().map(move |&c| [a, b, c])).collect()
    }
    let choices: Vec<Option<i64>> = (-4..4).map(Some).chain([None]).collect();
    for keyword in ["", "unsigned"] {
        for range in triples([&choices[..]; 3]) {
            let [lower, upper, step] = [0, 1, 2].map(|index| match range[index] {
                Some(number) => format!("arith.constant {number} : i3"),
                None => format!("arith.xori %arg{index}, %ones : i3"),
            });
            let text = format!(
                "func.func private @emit(i3)
                func.func @main(%arg0: i3, %arg1: i3, %arg2: i3) {{
                  %ones = arith.constant -1 : i3
                  %lower = {lower}
                  %upper = {upper}
                  %step = {step}
                  scf.for {keyword} %i = %lower to %upper step %step : i3 {{
                    func.call @emit(%i) : (i3) -> ()
                  }}
                  return
                }}"
            );
            let inputs =
                triples(range.map(|fixed| &choices[..if fixed.is_some() { 1 } else { 8 }]));
            assert_keeps_meaning(&text, &[&Canonicalize::default()], &inputs);
            assert_keeps_meaning(&text, &[&ConvertToCf], &inputs);
        }
    }
}

#[test]
fn a_long_run_of_conditionals_becomes_one_as_the_gaps_between_them_go() {
    let step = |index: usize| {
        let branch = |name| {
            format!(
                "{{ %t = arith.{name} %v{index}, %b : i32\n func.call @emit(%t) : (i32) -> ()\n scf.yield %t : i32 }}"
            )
        };
        let (yes, no, next) = (branch("addi"), branch("subi"), index + 1);
        format!(
            "%v{next} = scf.if %c -> i32 {yes} else {no}\n %gap{index} = arith.muli %a, %v{next} : i32\n"
        )
    };
    let emit = |index| format!("func.call @emit(%v{index}) : (i32) -> ()\n");
    let text = format!(
        "func.func private @emit(i32)
        func.func @main(%a: i32, %b: i32, %v0: i32) {{
          %c = arith.cmpi slt, %a, %b : i32
          {}{}return
        }}",
        (0..300).map(step).collect::<String>(),
        (0..=300).map(emit).collect::<String>(),
    );
    assert_keeps_meaning(
        &text,
        &[&Canonicalize::default()],
        &[[0, 1, 5].map(Some), [3, 2, 5].map(Some)],
    );
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&text).unwrap();
    Canonicalize { test_convergence: true, ..Canonicalize::default() }.run(ir, *module).unwrap();
    assert_eq!(module.descendants(ir).filter(|op| op.isa::<IfOp>(ir)).count(), 1);
}

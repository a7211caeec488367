//! The builders of `cf` and `scf`, and whether passes keep the meaning of their ops.
#![cfg(all(feature = "func", feature = "scf"))]

mod builders;
mod generate;
mod interpret;

use dialekt::pass::Canonicalize;
use dialekt::prelude::*;
use dialekt_dialects::func::FuncOp;
use dialekt_dialects::scf::{ConvertToCf, IfOp};

/// Runs the last function of `text` before and after each pass.
fn assert_keeps_meaning(text: &str, passes: &[&dyn Pass], inputs: &[&[i64]]) {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let body = module.children(&ir).last().unwrap().cast::<FuncOp>(&ir).body(&ir);
    let observe = |ir: &mut Ir<'_>| -> Vec<_> {
        inputs.iter().map(|inputs| interpret::run(ir, body, inputs)).collect()
    };
    let expected = observe(&mut ir);
    for pass in passes {
        let outcome = pass.run(&mut ir, *module).and_then(|()| ir.verify(module));
        outcome.unwrap_or_else(|error| panic!("{}: {error}\n{text}", pass.name()));
        assert_eq!(observe(&mut ir), expected, "{}\n{text}\n{}", pass.name(), module.display(&ir));
    }
}

/// `SEEDS=n` tries more programs.
#[test]
fn passes_keep_the_meaning_of_random_programs() {
    let seeds = std::env::var("SEEDS").map_or(150, |count| count.parse().unwrap());
    let inputs: &[&[i64]] = &[&[0, 1, 0], &[1, 2, 1], &[2, -5, 1], &[3, 3, 0]];
    for text in (0..seeds).map(generate::program) {
        assert_keeps_meaning(&text, &[&Canonicalize::default(), &ConvertToCf], inputs);
        assert_keeps_meaning(&text, &[&ConvertToCf, &Canonicalize::default()], inputs);
    }
}

#[test]
fn every_loop_over_three_bits_keeps_its_iterations() {
    for (keyword, highest_step) in [("", 3), ("unsigned", 7)] {
        for (lower, upper) in (0..8).flat_map(|lower| (0..8).map(move |upper| (lower, upper))) {
            for step in 1..=highest_step {
                let text = format!(
                    "func.func private @emit(i3)
                    func.func @main() {{
                      %lower = arith.constant {lower} : i3
                      %upper = arith.constant {upper} : i3
                      %step = arith.constant {step} : i3
                      scf.for {keyword} %i = %lower to %upper step %step : i3 {{
                        func.call @emit(%i) : (i3) -> ()
                      }}
                      return
                    }}"
                );
                assert_keeps_meaning(&text, &[&Canonicalize::default()], &[&[]]);
                assert_keeps_meaning(&text, &[&ConvertToCf], &[&[]]);
            }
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
    assert_keeps_meaning(&text, &[&Canonicalize::default()], &[&[0, 1, 5], &[3, 2, 5]]);
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(&text).unwrap();
    Canonicalize { must_settle: true, ..Canonicalize::default() }.run(ir, *module).unwrap();
    assert_eq!(module.descendants(ir).filter(|op| op.isa::<IfOp>(ir)).count(), 1);
}

//! `mem2reg` and `sroa` on the slots of `memref`, of `llvm` and of a dialect that declares its own.
#![cfg(all(feature = "func", feature = "scf", feature = "memref", feature = "llvm"))]

mod declared;
mod generate;
mod interpret;

use dialekt::ir::Dominance;
use dialekt::pass::PassRegistry;
use dialekt::prelude::*;
use generate::Memory;

fn context() -> Context {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    ctx.load::<declared::Lang>();
    ctx
}

/// Runs passes, each of which is followed by the verifier.
fn run_passes(ir: &mut Ir<'_>, module: Op, passes: &str) -> Result {
    PassRegistry::new().pipeline(&format!("builtin.module({passes})"))?.run(ir, module)
}

/// Those that are unused or unreachable do not count.
fn count_slots(ir: &Ir<'_>, module: Op) -> usize {
    let dominance = Dominance::new();
    let is_reachable = |slot: &Op| {
        slot.ancestors(ir).filter_map(|op| op.block(ir)).all(|it| dominance.is_reachable(ir, it))
    };
    module
        .descendants(ir)
        .filter(|op| op.isa::<AnyMemorySlot>(ir) && op.has_uses(ir))
        .filter(is_reachable)
        .count()
}

/// Returns the number of slots before and after the last pipeline. `SEEDS=n` tries more programs.
fn assert_keeps_results(memory: Memory) -> (usize, usize) {
    let seeds = std::env::var("SEEDS").map_or(20, |count| count.parse().unwrap());
    let (ctx, mut before, mut after) = (context(), 0, 0);
    for text in (0..seeds).map(|seed| generate::program(seed, memory)) {
        for passes in ["mem2reg,sroa", "sroa,mem2reg"] {
            let ir = &mut Ir::new(&ctx);
            let module = *ir.parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let observe = |ir: &Ir<'_>| [1, 2, 3, 4].map(|seed| interpret::run(ir, module, seed));
            let (expected, slots) = (observe(ir), count_slots(ir, module));
            for pass in passes.split(',') {
                run_passes(ir, module, pass).unwrap_or_else(|error| panic!("{error}\n{text}"));
                assert_eq!(observe(ir), expected, "{pass}\n{text}\n{}", module.display(ir));
            }
            if passes.ends_with("mem2reg") {
                (before, after) = (before + slots, after + count_slots(ir, module));
            }
        }
    }
    (before, after)
}

#[test]
fn random_programs_keep_their_results_and_lose_all_memrefs() {
    let (before, after) = assert_keeps_results(Memory::MemRef);
    assert!(before > 50 && after == 0, "{after} slots of {before} are left");
}

#[test]
fn random_programs_keep_their_results_and_lose_all_declared_slots() {
    let (before, after) = assert_keeps_results(Memory::Declared);
    assert!(before > 50 && after == 0, "{after} slots of {before} are left");
}

#[test]
fn random_programs_keep_their_bytes_in_either_order() {
    let (before, after) = assert_keeps_results(Memory::Llvm);
    assert!(after < before, "{after} slots of {before} are left");
}

//! Whether compiled code does what its IR says, and what cannot be compiled is refused.
#![cfg(all(feature = "native", feature = "opt", target_arch = "x86_64", target_os = "linux"))]
// Each unsafe block calls code whose IR is in sight, and has no undefined behaviour.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, clippy::multiple_unsafe_ops_per_block)]

mod arithmetic;
mod calls;
mod errors;
#[allow(dead_code)]
#[path = "../arith_semantics/evaluate.rs"]
mod evaluate;
#[path = "../control_flow/generate.rs"]
mod generate;
#[path = "../control_flow/interpret.rs"]
mod interpret;
mod library;
mod memory;
mod tool;

use dialekt::prelude::*;
use dialekt_dialects::native::{Compiled, Jit};
use std::cell::RefCell;

fn with_module<T>(text: &str, work: impl for<'c> FnOnce(&mut Ir<'c>, ModuleOp<'c>) -> T) -> T {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(text).unwrap_or_else(|error| panic!("{}", error.render("", text)));
    work(ir, module)
}

fn compile_with(jit: &Jit, text: &str) -> Compiled {
    let compiled = with_module(text, |ir, module| jit.compile(ir, module));
    compiled.unwrap_or_else(|error| panic!("{}", error.render("", text)))
}

thread_local! {
    static TRACE: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn record(number: i64) {
    TRACE.with_borrow_mut(|trace| trace.push(number));
}

/// Runs `@main()`, and returns the numbers that the module has passed to `@record`.
fn trace(text: &str) -> Vec<i64> {
    let jit = Jit::new().host_function("record", record as extern "C" fn(_));
    let compiled = compile_with(&jit, &format!("llvm.func @record(i64)\n{text}"));
    unsafe { compiled.function::<fn()>("main").unwrap().call() };
    drop(compiled);
    TRACE.take()
}

/// `SEEDS=n` tries more programs.
#[test]
fn random_programs_do_what_the_interpreter_does() {
    extern "C" fn emit(number: u8) {
        record(number.cast_signed().into());
    }
    const ENTRY: &str = "
        func.func @entry(%a: i8, %b: i8, %c: i1) {
          %results:2 = call @main(%a, %b, %c) : (i8, i8, i1) -> (i8, i8)
          call @emit(%results#0) : (i8) -> ()
          call @emit(%results#1) : (i8) -> ()
          return
        }";
    let seeds = std::env::var("SEEDS").map_or(60, |count| count.parse().unwrap());
    let inputs = [[0, 1, 0], [1, 2, 1], [2, -5, 1], [127, -128, 0], [-1, 126, 0]];
    let jit = Jit::new().host_function("emit", emit as extern "C" fn(_));
    let mut compared = 0;
    for text in (0..seeds).map(generate::program) {
        let expected = with_module(&text, |ir, module| {
            let body = module.children(ir).last().unwrap().region(ir, 0);
            inputs.map(|inputs| interpret::run(ir, body, &inputs.map(Some)))
        });
        let compiled = compile_with(&jit, &format!("{text}{ENTRY}"));
        let entry = compiled.function::<fn(i8, i8, bool)>("entry").unwrap();
        for ([a, b, c], expected) in inputs.into_iter().zip(expected) {
            if expected.stop.is_none() {
                unsafe { entry.call(a as i8, b as i8, c != 0) };
                let trace = TRACE.take().into_iter().map(Some).collect();
                let found = interpret::Behaviour { trace, stop: None };
                assert!(
                    expected.allows(&found),
                    "on {a}, {b}, {c}\n{expected:?}\n{found:?}\n{text}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 2 * seeds, "most runs must be defined, or they show little");
}

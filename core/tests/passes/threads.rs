#![cfg(feature = "parallel")]

use super::*;
use dialekt::pass::{PrintAfterAll, from_fn};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Enough ops for several batches, in functions of different sizes.
fn program() -> String {
    let function = |index: usize| {
        let step = |step| {
            format!(
                "%c{step} = t.const {} : i32 %v{step} = t.add %c{step}, %a t.use %v{step}\n",
                step % 5
            )
        };
        let body: String = (0..index % 23).map(step).collect();
        format!(
            "t.func @f{index}(%a: i32) {{ {body} t.call @f{}(%a) : (i32) -> () t.return }}\n",
            index / 2
        )
    };
    (0..400).map(function).collect()
}

/// The IR, the log and the error.
fn run(threads: usize, passes: &str) -> (String, String, Result) {
    let mut registry = PassRegistry::new();
    registry.add(from_fn("picky", "", |ir, op| {
        ensure!(!op.symbol_name(ir).unwrap().bytes().starts_with(b"f29"), "no");
        Ok(())
    }));
    let pipeline =
        registry.pipeline(passes).unwrap().instrument(Arc::new(PrintAfterAll::default()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut log = String::new();
        let (text, result) = edited(&program(), |ir, module| {
            ir.context().set_threading(threads > 1);
            pipeline.run_with_log(ir, module, &mut |text| log += text)
        });
        (text, log, result)
    })
}

#[test]
fn output_log_and_error_are_the_same_at_any_thread_count() {
    for (passes, succeeds) in [("any(any(canonicalize,cse))", true), ("any(any(cse,picky))", false)]
    {
        let serial = run(1, passes);
        assert_eq!(serial.2.is_ok(), succeeds);
        assert!(run(2, passes) == serial && run(8, passes) == serial);
    }
}

#[test]
fn canonicalizing_by_function_gives_what_one_run_on_the_module_does() {
    let whole = edited(&program(), |ir, module| Greedy::canonicalizer().run(ir, module).map(drop));
    assert!(run(8, "any(canonicalize)").0 == whole.0);
}

#[test]
fn threads_are_used_only_for_large_inputs_and_only_if_allowed() {
    for (input, is_threaded, expected) in [
        (program(), true, true),
        (program(), false, false),
        (function("") + "module {}", true, false),
    ] {
        let (caller, moved) = (std::thread::current().id(), Arc::new(AtomicBool::new(false)));
        let seen = moved.clone();
        let mut registry = PassRegistry::new();
        registry.add(from_fn("look", "", move |_, _| {
            seen.fetch_or(std::thread::current().id() != caller, Ordering::Relaxed);
            Ok(())
        }));
        let (_, result) = edited(&input, |ir, module| {
            ir.context().set_threading(is_threaded);
            registry.pipeline("any(any(look))")?.run(ir, module)
        });
        result.unwrap();
        assert_eq!(moved.load(Ordering::Relaxed), expected);
    }
}

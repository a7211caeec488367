//! Diagnostics: their data, their way to the sink, their text, and those of the verifier.
//! Also the graph of the IR.

mod graph;
mod rendering;
mod sink;
mod verifier;

use dialekt::diagnostic::Diagnostic;
use dialekt::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx
}

fn messages<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<&'d str> {
    diagnostics.into_iter().map(|each| each.message.as_str()).collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(14);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

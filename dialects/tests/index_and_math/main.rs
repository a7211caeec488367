//! The `index` and `math` dialects: building each op, and folding as plain Rust computes.
#![cfg(all(feature = "index", feature = "math", feature = "func"))]

mod builders;
mod index_folds;
mod math_folds;

use dialekt::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn context() -> Context {
    let ctx = Context::new();
    dialekt_dialects::load_all(&ctx);
    ctx
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

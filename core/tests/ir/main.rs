//! Building, editing, walking and querying IR.

mod dominance;
mod editing;
mod journal;
mod lifetime;
mod misuse;
mod model;
mod names;
mod text;
mod threads;
mod walking;

use dialekt::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx
}

fn reprint(text: &str) -> Result<String> {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let options = PrintOptions { debug_info: true, ..PrintOptions::default() };
    Ok(ir.parse(text)?.display(ir).with(options).to_string())
}

/// The first op with this name inside `root`.
#[track_caller]
fn find(ir: &Ir<'_>, root: impl Into<Op>, name: &str) -> Op {
    root.into().descendants(ir).find(|op| op.name(ir).as_str() == name).expect("the op is there")
}

/// Makes an unregistered op with `i32` results.
fn add(builder: &mut Builder<'_, '_>, name: &str, operands: &[Value], results: usize) -> Op {
    let mut state = OpState::new(OpName::get(builder.context(), name));
    state.operands.extend_from_slice(operands);
    state.types.resize(results, I32::build(builder.context()));
    builder.insert(&state)
}

fn names(ir: &Ir<'_>, ops: impl IntoIterator<Item = Op>) -> String {
    ops.into_iter().map(|op| op.name(ir).to_string()).collect::<Vec<_>>().join(" ")
}

const NEST: &str = r#"
%a = "a"() : () -> i32
"b"(%a) ({
^entry(%x: i32):
  %c = "c"(%x, %a) : (i32, i32) -> i32
  "d"(%c)[^next] : (i32) -> ()
^next(%y: i32):
  "e"() ({ "f"(%y, %c) : (i32, i32) -> () }) : () -> ()
}, {
  "g"() : () -> ()
}) : (i32) -> ()
"h"(%a) : (i32) -> ()
"#;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

//! Folds, patterns, passes and conversions, through a small dialect.

mod analyses;
mod blocks;
mod conversion;
mod cse;
mod declared;
mod dialect;
mod folds;
mod in_place;
mod inline;
mod manager;
mod patterns;
mod pipelines;
mod symbols;
mod threads;

use dialekt::pass::PassRegistry;
use dialekt::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<dialect::T>();
    ctx
}

/// The text of `input` after `edit`, and the result of that. The IR must be valid either way.
#[track_caller]
fn edited(input: &str, edit: impl FnOnce(&mut Ir<'_>, Op) -> Result) -> (String, Result) {
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(input).unwrap();
    let result = edit(&mut ir, *module);
    ir.verify(module).unwrap();
    (module.display(&ir).to_string(), result)
}

/// `text` as it is printed.
#[track_caller]
fn normal(text: &str) -> String {
    edited(text, |_, _| Ok(())).0
}

#[track_caller]
fn after(passes: &str, input: &str) -> String {
    let pipeline = PassRegistry::new().pipeline(&format!("any({passes})")).unwrap();
    let (text, result) = edited(input, |ir, module| pipeline.run(ir, module));
    result.unwrap();
    text
}

#[track_caller]
fn turns(passes: &str, input: &str, expected: &str) {
    let (found, expected) = (after(passes, input), normal(expected));
    assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
}

/// A function of `%a` and `%b` with this body.
fn function(body: &str) -> String {
    format!("t.func @f(%a: i32, %b: i32) {{\n{body}\nt.return\n}}")
}

#[track_caller]
fn turns_body(passes: &str, input: &str, expected: &str) {
    turns(passes, &function(input), &function(expected));
}

#[track_caller]
fn fails_with<T: std::fmt::Debug>(result: Result<T>, message: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(message), "the error is: {error}");
}

//! `#[op]`, through a dialect that has every kind of field, directive, trait and interface.

mod builders;
mod constants;
mod dialect;
mod fields;
mod formats;
mod interfaces;
mod shapes;
mod traits;
mod verifier;

use dialekt::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<dialect::Test>();
    ctx.load::<shapes::WithShapes>();
    ctx.load::<fields::Fields>();
    ctx.load::<constants::Constants>();
    ctx.load::<traits::Traits>();
    ctx
}

fn canonicalize<'c>(ir: &mut Ir<'c>, module: ModuleOp<'c>) {
    Greedy::canonicalizer().run(ir, *module).unwrap();
}

/// The text of the ops that `build` makes, given the values of [`VALUES`].
fn built(build: impl for<'c> FnOnce(&mut Builder<'_, 'c>, [Value; 5])) -> String {
    let ctx = context();
    let ir = &mut Ir::new(&ctx);
    let module = ir.parse(VALUES).unwrap();
    let ops: Vec<Op> = module.children(ir).collect();
    let values = std::array::from_fn(|index| ops[index].result(ir, 0));
    build(&mut ir.builder(InsertPoint::After(ops[4])), values);
    ir.verify(module).unwrap();
    body(&module.display(ir).to_string())
}

/// Defines `%0` and `%1` (i32), `%2` (f32), `%3` (i1) and `%4` (vector<2xf32>).
const VALUES: &str = r#"%0 = "demo.value"() : () -> i32
%1 = "demo.value"() : () -> i32
%2 = "demo.value"() : () -> f32
%3 = "demo.value"() : () -> i1
%4 = "demo.value"() : () -> vector<2xf32>
"#;

/// The lines of a module's body after those of [`VALUES`].
fn body(module: &str) -> String {
    let lines: Vec<&str> = module.lines().skip(1 + VALUES.lines().count()).collect();
    lines[..lines.len() - 1].iter().map(|line| &line[2..]).collect::<Vec<_>>().join("\n")
}

/// Checks that `input` prints as `expected`, and is the same op after a trip through generic form.
#[track_caller]
fn prints_as(input: &str, expected: &str) {
    let ctx = context();
    let mut ir = Ir::new(&ctx);
    let module = ir.parse(&format!("{VALUES}{input}")).unwrap();
    let custom = module.display(&ir).to_string();
    assert_eq!(body(&custom), expected);
    let generic = module
        .display(&ir)
        .with(PrintOptions { generic: true, ..PrintOptions::default() })
        .to_string();
    for text in [custom, generic] {
        let again = ir.parse(&text).unwrap();
        assert!(module.is_equivalent(&ir, *again, &ir), "this reads back differently:\n{text}");
    }
}

#[track_caller]
fn round_trips(text: &str) {
    prints_as(text, text);
}

#[track_caller]
fn is_refused(input: &str, message: &str) {
    let ctx = context();
    let error = Ir::new(&ctx).parse(&format!("{VALUES}{input}")).unwrap_err();
    assert!(error.message().contains(message), "the error is: {error}");
    assert!(
        error.position().is_some_and(|position| position.line as usize > VALUES.lines().count()),
        "{error}"
    );
}

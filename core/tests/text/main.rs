//! Reading and printing IR: unregistered bodies, hand-written syntax, names, failures and threads.

mod failures;
mod hooks;
mod names;
mod parallel;
mod unregistered;

use dialekt::prelude::*;

fn context() -> Context {
    let ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx.load::<hooks::Hand>();
    ctx
}

fn options(edit: impl FnOnce(&mut PrintOptions)) -> PrintOptions {
    let mut options = PrintOptions::default();
    edit(&mut options);
    options
}

fn local() -> PrintOptions {
    options(|options| options.local_scope = true)
}

fn located() -> PrintOptions {
    options(|options| options.debug_info = true)
}

/// Reads and prints a file, and checks that the result prints as itself.
#[track_caller]
fn reprint_with(text: &str, options: PrintOptions) -> String {
    let once = |text: &str| {
        let (ctx, mut out) = (context(), Vec::new());
        let ir = &mut Ir::new(&ctx);
        let module = ir.parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        module.display(ir).with(options).write_to(&mut out).unwrap();
        String::from_utf8(out).unwrap()
    };
    let printed = once(text);
    assert_eq!(once(&printed), printed);
    printed
}

#[track_caller]
fn reprint(text: &str) -> String {
    reprint_with(text, PrintOptions::default())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

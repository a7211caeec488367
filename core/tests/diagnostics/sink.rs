use super::{context, messages};
use dialekt::diagnostic::{Diagnostic, Position, Severity, capture, fail_on_errors, in_pass};
use dialekt::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

/// A context, and a function that takes what its sink has got.
fn listened() -> (Context, impl Fn() -> Vec<Diagnostic>) {
    let (ctx, (sender, receiver)) = (context(), mpsc::channel());
    ctx.set_diagnostic_sink(move |diagnostic| sender.send(diagnostic).unwrap());
    (ctx, move || receiver.try_iter().collect())
}

/// Work that emits, and returns no error.
fn emitting(ctx: &Context, diagnostic: Diagnostic) -> impl FnOnce() -> Result {
    move || {
        ctx.emit(diagnostic);
        Ok(())
    }
}

#[test]
fn an_error_holds_several() {
    let placed = Error::new("one").at(Position::new("a", 1, 2));
    let both = placed.join(Diagnostic::warning("two")).at(Position::new("b", 3, 4));
    assert_eq!((both.message(), both.position().unwrap().line), ("one", 1));
    assert_eq!(
        both.clone().prefixed("> ").note(None, "why").to_string(),
        "a:1:2: error: > one\nnote: why\nb:3:4: error: > two\nnote: why"
    );
    assert_eq!(Error::all(both.clone().into_diagnostics()), Err(both));
    assert_eq!(Error::all(Vec::<Error>::new()), Ok(()));
}

#[test]
fn captures_nest_and_belong_to_one_context_and_thread() {
    let ((ctx, sunk), (other, other_sunk)) = (listened(), listened());
    let (inner, outer) = capture(&ctx, || {
        ctx.emit(Diagnostic::remark("first"));
        let ((), inner) = capture(&ctx, || ctx.emit(Diagnostic::warning("inner")));
        other.emit(Diagnostic::remark("other"));
        std::thread::scope(|scope| _ = scope.spawn(|| ctx.emit(Diagnostic::remark("thread"))));
        ctx.emit(Error::new("last"));
        inner
    });
    assert_eq!((messages(&inner), messages(&outer)), (vec!["inner"], vec!["first", "last"]));
    assert_eq!((messages(&sunk()), messages(&other_sunk())), (vec!["thread"], vec!["other"]));
}

#[test]
fn the_context_of_a_handle_is_captured_too() {
    let (ctx, sunk) = listened();
    let (name, ty) = (dialekt::op::OpName::get(&ctx, "t.op"), Type::from(IndexType::get(&ctx)));
    for same in [name.context(), ty.context()] {
        for (captor, emitter) in [(&ctx, same), (same, &ctx)] {
            let ((), emitted) = capture(captor, || emitter.emit(Diagnostic::remark("seen")));
            assert_eq!(messages(&emitted), ["seen"]);
        }
        let error = in_pass(&ctx, "lint", emitting(same, Diagnostic::error("wrong"))).unwrap_err();
        assert_eq!(messages(error.diagnostics()), ["wrong"]);
    }
    assert_eq!(messages(&sunk()), ["wrong"; 2]);
}

#[test]
fn a_panic_ends_a_capture_and_loses_nothing() {
    let (ctx, sunk) = listened();
    let work = || {
        ctx.emit(Diagnostic::warning("before"));
        panic!("in the job")
    };
    assert!(catch_unwind(AssertUnwindSafe(|| capture::<()>(&ctx, work))).is_err());
    ctx.emit(Diagnostic::warning("after"));
    assert_eq!(messages(&sunk()), ["before", "after"]);
}

#[test]
fn an_emitted_error_fails_the_work_and_reaches_the_sink_once() {
    let (ctx, sunk) = listened();
    assert_eq!(fail_on_errors(&ctx, emitting(&ctx, Diagnostic::warning("odd"))), Ok(()));
    assert_eq!(sunk()[0].severity, Severity::Warning);

    let inner = || {
        ctx.emit(Error::new("emitted"));
        Err::<(), _>(Error::new("returned"))
    };
    let error = in_pass(&ctx, "outer", || in_pass(&ctx, "inner", inner)).unwrap_err();
    assert_eq!(messages(error.diagnostics()), ["emitted", "returned"]);
    assert!(error.diagnostics().all(|each| each.pass.as_deref() == Some("inner")));
    ctx.emit(error);
    assert_eq!(messages(&sunk()), ["emitted", "returned"]);

    let error =
        fail_on_errors(&ctx, emitting(&ctx, Diagnostic::error("only emitted"))).unwrap_err();
    assert_eq!(error.message(), "only emitted");
}

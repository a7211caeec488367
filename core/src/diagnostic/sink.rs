//! Where emitted diagnostics go: to the innermost capture of the thread, or else to the sink.

use super::{Diagnostic, Error, Renderer, Result};
use crate::Context;
use parking_lot::Mutex;
use std::cell::RefCell;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

type Sink = Arc<dyn Fn(Diagnostic) + Send + Sync>;

#[derive(Default)]
struct ChosenSink(Mutex<Option<Sink>>);

struct Capture {
    /// Stands for the context, and is only compared. The address of a `Context` would not do: a
    /// handle's `context()` is an equal one at another address.
    sink: *const ChosenSink,
    diagnostics: Vec<Diagnostic>,
}

thread_local! {
    static CAPTURES: RefCell<Vec<Capture>> = const { RefCell::new(Vec::new()) };
}

/// What [`Context::emit`] takes: a [`Diagnostic`], a `Vec` of them, or an [`Error`].
pub trait Emit {
    /// The diagnostics to report, in order.
    fn unreported(self) -> impl Iterator<Item = Diagnostic>;
}

impl Emit for Diagnostic {
    fn unreported(self) -> impl Iterator<Item = Diagnostic> {
        std::iter::once(self)
    }
}

impl Emit for Vec<Diagnostic> {
    fn unreported(self) -> impl Iterator<Item = Diagnostic> {
        self.into_iter()
    }
}

/// The errors that a pass or a verifier has emitted already are left out.
impl Emit for Error {
    fn unreported(self) -> impl Iterator<Item = Diagnostic> {
        self.into_unemitted()
    }
}

impl Context {
    /// Reports diagnostics, and goes on. A pass or a verifier that emits an error fails.
    pub fn emit(&self, diagnostics: impl Emit) {
        diagnostics.unreported().for_each(|diagnostic| self.emit_one(diagnostic));
    }

    /// Replaces the sink, which by default writes to standard error.
    ///
    /// Verifying and running passes call it on their caller's thread, in the same order at any
    /// number of threads.
    pub fn set_diagnostic_sink(&self, sink: impl Fn(Diagnostic) + Send + Sync + 'static) {
        let replaced = self.state::<ChosenSink>().0.lock().replace(Arc::new(sink));
        drop(replaced);
    }

    fn emit_one(&self, diagnostic: Diagnostic) {
        let chosen = self.state::<ChosenSink>();
        let uncaptured = CAPTURES.with_borrow_mut(|captures| {
            let Some(capture) = captures.iter_mut().rfind(|each| std::ptr::eq(each.sink, chosen))
            else {
                return Some(diagnostic);
            };
            capture.diagnostics.push(diagnostic);
            None
        });
        let Some(diagnostic) = uncaptured else { return };
        // The lock is not held during the call, so that a sink may emit or replace itself.
        let sink = chosen.0.lock().clone();
        match sink {
            Some(sink) => sink(diagnostic),
            None => {
                let text = Renderer::new().color(true).render(&diagnostic);
                let _ = anstream::stderr().write_all(text.as_bytes());
            }
        }
    }
}

/// Runs `work`, and returns what it emits to `ctx` on this thread. The sink gets none of that.
///
/// Captures nest. To keep the order of parallel jobs, capture in each, and emit the results in turn.
/// If `work` panics, what it has emitted is passed on.
pub fn capture<R>(ctx: &Context, work: impl FnOnce() -> R) -> (R, Vec<Diagnostic>) {
    let sink = ctx.state::<ChosenSink>();
    CAPTURES.with_borrow_mut(|captures| captures.push(Capture { sink, diagnostics: Vec::new() }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let Capture { diagnostics, .. } = CAPTURES.with_borrow_mut(Vec::pop).expect("it was pushed");
    match outcome {
        Ok(result) => (result, diagnostics),
        Err(payload) => {
            ctx.emit(diagnostics);
            panic::resume_unwind(payload)
        }
    }
}

/// Runs `work`, and fails if it fails or emits an error.
///
/// What it emits is passed on when it ends. The [`Error`] holds the emitted errors, and then the
/// returned ones. Emitting it reports only the latter, so the sink gets nothing twice.
pub fn fail_on_errors<T>(ctx: &Context, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (result, emitted) = capture(ctx, work);
    pass_on(ctx, result, emitted)
}

/// Like [`fail_on_errors`], and names the pass in each diagnostic that names none.
pub fn in_pass<T>(ctx: &Context, name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let name_pass = |each: &mut Diagnostic| _ = each.pass.get_or_insert_with(|| name.into());
    let (result, mut emitted) = capture(ctx, work);
    emitted.iter_mut().for_each(name_pass);
    pass_on(ctx, result.map_err(|error| error.edit(name_pass)), emitted)
}

fn pass_on<T>(ctx: &Context, result: Result<T>, emitted: Vec<Diagnostic>) -> Result<T> {
    let errors = emitted.iter().filter(|each| each.is_error());
    let verdict = Error::all(errors.cloned().map(Error::emitted));
    ctx.emit(emitted);
    let Err(errors) = verdict else { return result };
    Err(result.err().into_iter().flat_map(Error::into_unemitted).fold(errors, Error::join))
}

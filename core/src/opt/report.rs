//! The tool's standard error: diagnostics with their source lines, and the log of the passes.

use super::arguments::Settings;
use super::read_file;
use crate::diagnostic::{Diagnostic, Renderer, Severity};
use crate::{Context, Error};
use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

pub(super) struct Reporter<'a> {
    stream: &'a mut (dyn Write + Send),
    renderer: Renderer<'a>,
    least_severity: Severity,
    /// An input whose text is not kept, and is read again when a diagnostic has to quote it.
    unread_input: Option<&'a Path>,
    /// A context's sink cannot borrow the stream.
    queue: (Sender<Diagnostic>, Receiver<Diagnostic>),
    has_failed: bool,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(settings: &Settings, stream: &'a mut (dyn Write + Send)) -> Self {
        Self {
            stream,
            renderer: Renderer::new().read_files(true).color(settings.color),
            least_severity: settings.least_severity,
            unread_input: None,
            queue: mpsc::channel(),
            has_failed: false,
        }
    }

    pub(super) fn add_source(&mut self, name: &str, text: impl Into<Cow<'a, str>>) {
        self.renderer = std::mem::take(&mut self.renderer).source(name, text);
    }

    pub(super) fn add_unread_input(&mut self, path: &'a Path) {
        self.unread_input = Some(path);
    }

    /// Becomes the sink of `ctx`. What is emitted there comes out before whatever is written next.
    pub(super) fn listen_to(&self, ctx: &Context) {
        let sender = self.queue.0.clone();
        ctx.set_diagnostic_sink(move |diagnostic| _ = sender.send(diagnostic));
    }

    pub(super) fn report(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.flush();
        diagnostics.into_iter().for_each(|diagnostic| self.write(&diagnostic));
    }

    /// Reports an error that no context has seen.
    pub(super) fn fail(&mut self, error: Error) {
        self.report(error.into_diagnostics());
    }

    /// Reports an error through the sink of `ctx`, which the tool's author may have replaced.
    pub(super) fn fail_in(&mut self, ctx: &Context, error: Error) {
        self.has_failed = true;
        ctx.emit(error);
        self.flush();
    }

    pub(super) fn log(&mut self, text: &str) {
        self.flush();
        let _ = self.stream.write_all(text.as_bytes());
    }

    pub(super) fn flush(&mut self) {
        while let Ok(diagnostic) = self.queue.1.try_recv() {
            self.write(&diagnostic);
        }
    }

    pub(super) fn has_failed(&mut self) -> bool {
        self.flush();
        self.has_failed
    }

    fn write(&mut self, diagnostic: &Diagnostic) {
        self.has_failed |= diagnostic.is_error();
        if diagnostic.severity < self.least_severity {
            return;
        }
        if let Some(path) = self.unread_input.take() {
            self.add_source(&path.display().to_string(), read_file(path).unwrap_or_default());
        }
        let _ = self.stream.write_all(self.renderer.render(diagnostic).as_bytes());
    }
}

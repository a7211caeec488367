//! The printer's buffer and small values.

use super::entity_printer::EntityState;
use super::lists::comma_separated;
use super::{Parameter, append, is_bare_identifier};
use crate::Context;
use std::{fmt, io};

/// How IR is written. The default is what `mlir-opt` writes without flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrintOptions {
    /// Write every op in generic form.
    pub generic: bool,
    /// Write locations.
    pub debug_info: bool,
    /// Write no aliases, and look at nothing outside the printed op: its values are numbered from
    /// zero, and those from outside are `%outer0`, `%outer1` and so on.
    pub local_scope: bool,
    /// Write `dense_resource<__elided__>` for a dense constant with more elements than this, unless
    /// it is a splat, and for a sparse one whose indices or values are such a constant. The text
    /// reads back, without the elements.
    pub elide_elements_if_larger: Option<u64>,
}

/// A worker gives up a run whose text is longer, so that large constants are never all in memory.
const MAX_RUN_BYTES: usize = 4 << 20;

/// Where a printer's text goes.
pub(super) enum Output<'a> {
    /// It stays in the buffer.
    Buffer,
    /// The buffer is emptied into this between ops.
    Sink(&'a mut (dyn io::Write + Send)),
    /// The printer is a worker, which formats a run of ops out of turn. After a failure, the calling
    /// thread formats the run again.
    Run,
}

/// Writes text, types and attributes. It implements [`fmt::Write`], and has an inherent
/// `write_fmt` that cannot fail, so `write!(printer, ...)` needs no result handling.
pub struct Printer<'a, 'c> {
    ctx: &'c Context,
    pub(super) options: PrintOptions,
    /// Always UTF-8: bytes of strings are escaped.
    pub(super) out: Vec<u8>,
    output: Output<'a>,
    sink_result: io::Result<()>,
    /// How often the buffer has been emptied.
    pub(super) flushes: usize,
    failure: Option<String>,
    pub(super) indent: usize,
    pub(super) entities: EntityState<'c>,
}

impl<'a, 'c> Printer<'a, 'c> {
    pub(super) fn new(ctx: &'c Context, options: PrintOptions, output: Output<'a>) -> Self {
        let entities = EntityState::default();
        Self {
            ctx,
            options,
            out: Vec::new(),
            output,
            sink_result: Ok(()),
            flushes: 0,
            failure: None,
            indent: 0,
            entities,
        }
    }

    /// Empties the buffer into the sink, if there is one and the buffer holds `threshold` bytes.
    #[inline]
    pub(super) fn flush(&mut self, threshold: usize) {
        if self.out.len() >= threshold && !self.entities.may_rewrite_output() {
            self.write_buffer(&[]);
        }
    }

    /// Empties the buffer into the sink, if there is one, and writes `text` after it.
    pub(super) fn write_buffer(&mut self, text: &[u8]) {
        let is_collecting = self.is_collecting();
        match &mut self.output {
            Output::Sink(sink) => {
                if self.sink_result.is_ok() && !is_collecting {
                    self.sink_result =
                        sink.write_all(&self.out).and_then(|()| sink.write_all(text));
                }
                self.out.clear();
                self.flushes += 1;
            }
            Output::Run if self.out.len() > MAX_RUN_BYTES => self.abandon_run(),
            Output::Run | Output::Buffer => self.out.extend_from_slice(text),
        }
    }

    pub(super) fn is_worker(&self) -> bool {
        matches!(self.output, Output::Run)
    }

    pub(super) fn abandon_run(&mut self) {
        self.fail(String::new());
    }

    /// Whether formatting more would be wasted.
    #[inline]
    pub(super) fn is_run_abandoned(&self) -> bool {
        self.has_failed() && self.is_worker()
    }

    /// The text of a worker's run, unless it has been abandoned.
    pub(super) fn take_run(&mut self) -> Option<Vec<u8>> {
        let next = Vec::with_capacity(self.out.len().min(MAX_RUN_BYTES / 16) * 5 / 4);
        let text = std::mem::replace(&mut self.out, next);
        self.failure.take().is_none().then_some(text)
    }

    /// Makes the print fail once it is complete.
    #[cold]
    pub(super) fn fail(&mut self, reason: String) {
        self.failure = Some(reason);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.flush(0);
        self.sink_result.and(self.failure.map_or(Ok(()), |reason| Err(io::Error::other(reason))))
    }

    /// The context of what is being printed.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// How the IR is being written.
    #[inline]
    pub fn options(&self) -> PrintOptions {
        self.options
    }

    /// Writes text as it is.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    /// Writes any [`Parameter`]: a number, a string, an enum, a type, an attribute.
    #[inline]
    pub fn print(&mut self, value: impl Parameter<'c>) -> &mut Self {
        value.print(self);
        self
    }

    /// Writes an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        append::decimal(&mut self.out, value);
        self
    }

    /// Writes a string with quotes and escapes.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.escaped(text.as_ref());
        self
    }

    fn escaped(&mut self, mut rest: &[u8]) {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        self.out.push(b'"');
        while let Some(special) = rest.iter().position(|byte| !is_plain(byte)) {
            self.out.extend_from_slice(&rest[..special]);
            let hex = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
            match rest[special] {
                b'\\' => self.out.extend_from_slice(b"\\\\"),
                byte => self.out.extend_from_slice(&[b'\\', hex(byte >> 4), hex(byte & 15)]),
            }
            rest = &rest[special + 1..];
        }
        self.out.extend_from_slice(rest);
        self.out.push(b'"');
    }

    /// Writes a name bare if the lexer would read it back so, and as a string otherwise.
    #[inline]
    pub fn keyword_or_string(&mut self, name: impl AsRef<[u8]>) -> &mut Self {
        match name.as_ref() {
            name if is_bare_identifier(name) => self.out.extend_from_slice(name),
            name => self.escaped(name),
        }
        self
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: impl AsRef<[u8]>) -> &mut Self {
        self.text("@").keyword_or_string(name)
    }

    comma_separated!();

    /// Starts a new line at the current indentation.
    #[inline]
    pub fn newline(&mut self) -> &mut Self {
        self.out.push(b'\n');
        self.out.resize(self.out.len() + self.indent, b' ');
        self
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        let _ = fmt::write(self, arguments);
    }
}

impl fmt::Write for Printer<'_, '_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}

/// `Display` through the printer, without aliases.
pub(crate) fn display<'c>(
    ctx: &'c Context,
    value: &impl Parameter<'c>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    display_with(ctx, f, |printer| value.print(printer))
}

pub(crate) fn display_with<'c>(
    ctx: &'c Context,
    f: &mut fmt::Formatter<'_>,
    print: impl FnOnce(&mut Printer<'_, 'c>),
) -> fmt::Result {
    let mut printer = Printer::new(ctx, PrintOptions::default(), Output::Buffer);
    print(&mut printer);
    f.pad(&String::from_utf8_lossy(&printer.out))
}

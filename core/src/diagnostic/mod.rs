//! Errors, warnings and remarks: plain data, the sink that they go to, and their rendering.
//!
//! What stops a job is returned as an [`Error`]. Anything else is a [`Diagnostic`] that is given to
//! [`Context::emit`](crate::Context::emit).
//!
//! ```
//! use dialekt::diagnostic::{self, Diagnostic, Position};
//!
//! let ctx = dialekt::Context::new();
//! let ((), emitted) = diagnostic::capture(&ctx, || {
//!     ctx.emit(Diagnostic::warning("`x` is never read").at(Position::new("a.toy", 3, 5)));
//! });
//! assert_eq!(emitted[0].to_string(), "a.toy:3:5: warning: `x` is never read");
//! ```

mod error;
mod render;
mod sink;

pub use error::{Error, Result};
pub(crate) use render::Inert;
pub use render::Renderer;
pub use sink::{Emit, capture, fail_on_errors, in_pass};

use std::any::TypeId;
use std::fmt::{self, Display};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Nothing is wrong: a report on what was done, or why it was not.
    Remark,
    /// Something is suspect, and the work goes on.
    Warning,
    /// Something is wrong. The pass or verifier that emits this fails.
    Error,
}

impl Severity {
    /// `error`, `warning` or `remark`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Remark => "remark",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A place in a file. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The file's name.
    pub file: String,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Position {
    /// A place in `file`.
    pub fn new(file: impl Into<String>, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column }
    }
}

/// What a diagnostic keeps of a [`Location`](crate::builtin::Location). It does not borrow the
/// context. A `Location`, a [`Position`] and `None` all convert to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The place, or the start of the range. Of fused places, it is the first.
    pub position: Option<Position>,
    /// The last line and column of a range.
    pub end: Option<(u32, u32)>,
    /// The name that a `NameLoc` gives the place.
    pub name: Option<String>,
    /// The kind and the handle of an `OpaqueLoc`.
    pub handle: Option<(TypeId, usize)>,
    /// The calls that led there, the innermost first.
    pub callers: Vec<Origin>,
    /// Whether it is about an op that has no position, and so shows that of an op around it.
    pub is_approximate: bool,
}

impl Origin {
    /// Takes the place of `other`, unless it has one.
    fn or(&mut self, other: &Self) {
        if self.position.is_none() {
            *self = Self {
                name: self.name.take().or_else(|| other.name.clone()),
                handle: self.handle.or(other.handle),
                is_approximate: self.is_approximate || other.is_approximate,
                ..other.clone()
            };
        }
    }
}

impl From<Position> for Origin {
    fn from(position: Position) -> Self {
        Some(position).into()
    }
}

impl From<Option<Position>> for Origin {
    fn from(position: Option<Position>) -> Self {
        Self { position, ..Self::default() }
    }
}

/// A further fact about a [`Diagnostic`], often at another place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What it says.
    pub message: String,
    /// What it is about.
    pub origin: Origin,
}

/// An error, a warning or a remark, with its place and its notes. It does not borrow the context.
///
/// `Display` gives `file:line:column: severity: message`, then each note on a line of its own. A
/// [`Renderer`] adds source lines and colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a diagnostic is not reported until it is given to `emit`"]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What it says.
    pub message: String,
    /// What it is about.
    pub origin: Origin,
    /// The notes, in order.
    pub notes: Vec<Note>,
    /// The name of the pass that was running.
    pub pass: Option<String>,
}

impl Diagnostic {
    /// A diagnostic without a place.
    #[cold]
    pub fn new(severity: Severity, message: impl Display) -> Self {
        let (origin, notes, pass) = Default::default();
        Self { severity, message: message.to_string(), origin, notes, pass }
    }

    /// An error without a place.
    pub fn error(message: impl Display) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A warning without a place.
    pub fn warning(message: impl Display) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A remark without a place.
    pub fn remark(message: impl Display) -> Self {
        Self::new(Severity::Remark, message)
    }

    /// Sets the place, unless it has one.
    pub fn at(mut self, origin: impl Into<Origin>) -> Self {
        self.origin.or(&origin.into());
        self
    }

    /// Adds a note.
    pub fn note(mut self, origin: impl Into<Origin>, message: impl Display) -> Self {
        self.notes.push(Note { message: message.to_string(), origin: origin.into() });
        self
    }

    /// Where it is.
    pub fn position(&self) -> Option<&Position> {
        self.origin.position.as_ref()
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

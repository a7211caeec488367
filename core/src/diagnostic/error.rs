//! Errors as values.

use super::{Diagnostic, Note, Origin, Position, Renderer, Severity};
use smallvec::{SmallVec, smallvec};
use std::fmt::{self, Display};

/// The result of anything in dialekt that can fail.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a job has failed: one or more located errors, with their notes. It does not borrow the
/// context.
///
/// [`message`](Self::message), [`position`](Self::position) and [`notes`](Self::notes) read the
/// first error. `Display` and [`render`](Self::render) show all of them.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<SmallVec<[Entry; 1]>>);

#[derive(Clone, PartialEq, Eq)]
struct Entry {
    diagnostic: Diagnostic,
    /// The sink has had it, and is not to get it twice.
    is_emitted: bool,
}

impl Error {
    /// An error without a position. The parser and the verifier add theirs.
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Diagnostic::error(message).into()
    }

    /// Sets the place of each error that has none.
    #[must_use]
    pub fn at(self, origin: impl Into<Origin>) -> Self {
        let origin = origin.into();
        self.edit(|error| error.origin.or(&origin))
    }

    /// Adds a note to each error.
    #[must_use]
    pub fn note(self, origin: impl Into<Origin>, message: impl Display) -> Self {
        let note = Note { message: message.to_string(), origin: origin.into() };
        self.edit(|error| error.notes.push(note.clone()))
    }

    /// Puts `prefix` in front of each message.
    #[must_use]
    pub fn prefixed(self, prefix: impl Display) -> Self {
        let prefix = prefix.to_string();
        self.edit(|error| error.message.insert_str(0, &prefix))
    }

    /// These errors, and then those of `other`.
    #[must_use]
    pub fn join(mut self, other: impl Into<Self>) -> Self {
        self.0.extend(*other.into().0);
        self
    }

    /// Fails with all of `errors`, if there are any.
    pub fn all(errors: impl IntoIterator<Item = impl Into<Self>>) -> Result {
        errors.into_iter().map(Into::into).reduce(Self::join).map_or(Ok(()), Err)
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0[0].diagnostic.message
    }

    /// Where it went wrong.
    pub fn position(&self) -> Option<&Position> {
        self.0[0].diagnostic.position()
    }

    /// The notes, in order.
    pub fn notes(&self) -> &[Note] {
        &self.0[0].diagnostic.notes
    }

    /// Each error, in order. There is at least one.
    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.0.iter().map(|entry| &entry.diagnostic)
    }

    /// Like [`diagnostics`](Self::diagnostics), by value.
    pub fn into_diagnostics(self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.0.into_iter().map(|entry| entry.diagnostic)
    }

    /// Like `Display`, and under each message about `file` its line of `source` with a caret. A
    /// [`Renderer`] can show several files, and colour.
    pub fn render(&self, file: &str, source: &str) -> String {
        let mut renderer = Renderer::new().source(file, source);
        self.diagnostics().map(|error| renderer.render(error)).collect()
    }

    pub(crate) fn edit(mut self, mut edit: impl FnMut(&mut Diagnostic)) -> Self {
        self.0.iter_mut().for_each(|entry| edit(&mut entry.diagnostic));
        self
    }

    /// The record of an error that goes to the sink by another way.
    pub(super) fn emitted(diagnostic: Diagnostic) -> Self {
        Self(Box::new(smallvec![Entry { diagnostic, is_emitted: true }]))
    }

    pub(super) fn into_unemitted(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().filter(|entry| !entry.is_emitted).map(|entry| entry.diagnostic)
    }
}

/// A warning or a remark becomes an error.
impl From<Diagnostic> for Error {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Self {
        let diagnostic = Diagnostic { severity: Severity::Error, ..diagnostic };
        Self(Box::new(smallvec![Entry { diagnostic, is_emitted: false }]))
    }
}

impl From<crate::storage::SetBodyError> for Error {
    fn from(error: crate::storage::SetBodyError) -> Self {
        Self::new(error)
    }
}

/// `file:line:column: error: message` for each error, and each note on a line of its own.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.diagnostics().enumerate() {
            write!(f, "{}{error}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => {
        return ::core::result::Result::Err($crate::Error::new(::core::format_args!($($message)+)))
    };
}

/// Returns an [`Error`] unless the condition holds. The message is formatted only then.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if let false = $condition {
            $crate::bail!($($message)+);
        }
    };
}

//! Errors as values, with a place in the source.

use std::fmt::{self, Display, Write};

/// The result of anything in dialekt that can fail.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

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

/// One message of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What it says.
    pub text: String,
    /// What it is about, if that is known.
    pub position: Option<Position>,
}

/// A located error with any notes. It does not borrow the context.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Messages>);

#[derive(Clone, PartialEq, Eq)]
struct Messages {
    main: Message,
    notes: Vec<Message>,
}

impl Error {
    /// An error without a position. The parser and the verifier add theirs.
    #[cold]
    pub fn new(text: impl Display) -> Self {
        let main = Message { text: text.to_string(), position: None };
        Self(Box::new(Messages { main, notes: Vec::new() }))
    }

    /// Sets the position, unless the error has one.
    #[must_use]
    pub fn at(mut self, position: impl Into<Option<Position>>) -> Self {
        self.0.main.position = self.0.main.position.take().or(position.into());
        self
    }

    /// Adds a note.
    #[must_use]
    pub fn note(mut self, position: impl Into<Option<Position>>, text: impl Display) -> Self {
        self.0.notes.push(Message { text: text.to_string(), position: position.into() });
        self
    }

    /// Puts `prefix` in front of the message.
    #[must_use]
    pub fn prefixed(mut self, prefix: impl Display) -> Self {
        self.0.main.text.insert_str(0, &prefix.to_string());
        self
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.main.text
    }

    /// Where it went wrong.
    pub fn position(&self) -> Option<&Position> {
        self.0.main.position.as_ref()
    }

    /// The notes, in order.
    pub fn notes(&self) -> &[Message] {
        &self.0.notes
    }

    /// Like `Display`, and under each message about `file` its line of `source` with a caret.
    pub fn render(&self, file: &str, source: &str) -> String {
        self.render_part(file, source, 1)
    }

    /// Like [`render`](Self::render), for the part of a file that starts on `first_line`.
    pub(crate) fn render_part(&self, file: &str, source: &str, first_line: u32) -> String {
        let mut out = String::new();
        for (severity, message) in self.messages() {
            let _ = writeln!(out, "{}", Headline(severity, message));
            if let Some(position) = message.position.as_ref().filter(|p| p.file == file) {
                write_excerpt(&mut out, source, first_line, position);
            }
        }
        out
    }

    fn messages(&self) -> impl Iterator<Item = (&'static str, &Message)> {
        let notes = self.0.notes.iter().map(|note| ("note", note));
        std::iter::once(("error", &self.0.main)).chain(notes)
    }
}

struct Headline<'a>(&'a str, &'a Message);

impl Display for Headline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.1.position {
            write!(f, "{position}: ")?;
        }
        write!(f, "{}: {}", self.0, Inert(&self.1.text))
    }
}

/// Text from the input, with the characters that would steer a terminal escaped.
struct Inert<'a>(&'a str);

impl Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            c if c.is_control() && c != '\t' => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}

fn write_excerpt(out: &mut String, source: &str, first_line: u32, position: &Position) {
    /// Bytes shown on each side of the caret: a line of constants can be megabytes long.
    const REACH: usize = 160;
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    let index = position.line.checked_sub(first_line);
    let Some(line) = index.and_then(|index| source.lines().nth(index as usize)) else { return };
    let caret = line.floor_char_boundary((position.column as usize).saturating_sub(1));
    let start = line.floor_char_boundary(caret.saturating_sub(REACH));
    let end = line.floor_char_boundary(caret + REACH);
    let dots = |cut: bool| if cut { "..." } else { "" };
    let before = format!("{}{}", dots(start > 0), Inert(&line[start..caret]));
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let _ =
        writeln!(out, "{before}{}{}\n{indent}^", Inert(&line[caret..end]), dots(end < line.len()));
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Inert(&self.file), self.line, self.column)
    }
}

/// `file:line:column: error: message`, then each note on a line of its own.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (severity, message)) in self.messages().enumerate() {
            write!(f, "{}{}", if index > 0 { "\n" } else { "" }, Headline(severity, message))?;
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

impl From<crate::storage::SetBodyError> for Error {
    fn from(error: crate::storage::SetBodyError) -> Self {
        Self::new(error)
    }
}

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

//! Diagnostics as text: headlines, source lines, underlines and colour.

use super::{Diagnostic, Origin, Position, Severity};
use anstyle::{AnsiColor, Style};
use hashbrown::HashMap;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt::{self, Display, Write};
use unicode_width::UnicodeWidthChar;

/// Bytes shown on each side of the caret: a line of constants can be megabytes long.
const REACH: usize = 160;

/// A location can name any file. A larger one is no source text.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Turns diagnostics into text, with the source lines that they point at.
///
/// ```
/// use dialekt::diagnostic::{Diagnostic, Position, Renderer};
///
/// let warning = Diagnostic::warning("never read").at(Position::new("a.toy", 1, 5));
/// let text = Renderer::new().source("a.toy", "let x = 1").render(&warning);
/// assert_eq!(text, "a.toy:1:5: warning: never read\nlet x = 1\n    ^\n");
/// ```
///
/// It indexes each file once, so keep one renderer for all the diagnostics of a run.
#[derive(Debug, Default)]
pub struct Renderer<'s> {
    /// Nothing for a file that could not be read.
    files: HashMap<String, Option<File<'s>>>,
    reads_files: bool,
    has_color: bool,
}

impl<'s> Renderer<'s> {
    /// A renderer without sources and without colour.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it the text of the file that locations call `name`.
    #[must_use]
    pub fn source(mut self, name: &str, text: impl Into<Cow<'s, str>>) -> Self {
        self.files.insert(name.into(), Some(File::new(text.into())));
        self
    }

    /// Sets whether it reads other files from disk. The IR then chooses which files are quoted.
    #[must_use]
    pub fn read_files(self, reads_files: bool) -> Self {
        Self { reads_files, ..self }
    }

    /// Sets whether it writes ANSI colours.
    #[must_use]
    pub fn color(self, has_color: bool) -> Self {
        Self { has_color, ..self }
    }

    /// The diagnostic and its notes. Each line ends with a newline.
    pub fn render(&mut self, diagnostic: &Diagnostic) -> String {
        let mut out = String::new();
        let Diagnostic { severity, message, origin, notes, pass } = diagnostic;
        self.write_message(&mut out, Some(*severity), origin, message);
        for caller in &origin.callers {
            self.write_message(&mut out, None, caller, "called from");
        }
        let has_own_position = origin.position.is_some() && !origin.is_approximate;
        if let Some(name) = origin.name.as_ref().filter(|_| !has_own_position) {
            self.write_message(&mut out, None, &None.into(), &format!("the location is `{name}`"));
        }
        for note in notes {
            self.write_message(&mut out, None, &note.origin, &note.message);
        }
        if let Some(pass) = pass.as_ref().filter(|_| diagnostic.is_error()) {
            self.write_message(&mut out, None, &None.into(), &format!("the pass `{pass}` failed"));
        }
        out
    }

    fn style(&self, color: Option<AnsiColor>) -> Style {
        match self.has_color {
            true => Style::new().bold().fg_color(color.map(Into::into)),
            false => Style::new(),
        }
    }

    /// A message without a severity is a note.
    fn write_message(
        &mut self,
        out: &mut String,
        severity: Option<Severity>,
        origin: &Origin,
        message: &str,
    ) {
        let color = match severity {
            Some(Severity::Error) => AnsiColor::Red,
            Some(Severity::Warning) => AnsiColor::Magenta,
            Some(Severity::Remark) => AnsiColor::Blue,
            None => AnsiColor::Cyan,
        };
        let (bold, tint) = (self.style(None), self.style(Some(color)));
        if let Some(position) = &origin.position {
            let _ = write!(out, "{bold}{position}:{bold:#} ");
        }
        let label = severity.map_or("note", Severity::as_str);
        let _ = writeln!(out, "{tint}{label}:{tint:#} {bold}{}{bold:#}", Inert(message));
        let green = self.style(Some(AnsiColor::Green));
        if let Some(position) = &origin.position
            && let Some(line) = self.line(position)
        {
            let last_column = match origin.end {
                Some((end_line, _)) if end_line > position.line => u32::MAX,
                Some((end_line, end_column)) if end_line == position.line => end_column,
                _ => position.column,
            };
            write_excerpt(out, line, position.column, last_column, green);
        }
    }

    fn line(&mut self, position: &Position) -> Option<&str> {
        let read = || self.reads_files.then(|| File::read(&position.file)).flatten();
        self.files.entry_ref(&position.file).or_insert_with(read).as_ref()?.line(position.line)
    }
}

#[derive(Debug)]
struct File<'s> {
    text: Cow<'s, str>,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'s> File<'s> {
    fn new(text: Cow<'s, str>) -> Self {
        Self { text, line_starts: OnceCell::new() }
    }

    /// Reading a pipe or a device might never end. Those of the kernel claim to be empty files.
    fn read(name: &str) -> Option<Self> {
        let metadata = std::fs::metadata(name).ok()?;
        let is_text = metadata.is_file() && (1..=MAX_FILE_BYTES).contains(&metadata.len());
        let bytes = is_text.then(|| std::fs::read(name))?.ok()?;
        let lossy = |invalid: std::string::FromUtf8Error| {
            // One byte for each, so that columns stay right.
            let chunks = invalid.as_bytes().utf8_chunks();
            chunks
                .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
                .collect()
        };
        Some(Self::new(String::from_utf8(bytes).unwrap_or_else(lossy).into()))
    }

    fn line(&self, number: u32) -> Option<&str> {
        let text = self.text.strip_prefix('\u{feff}').unwrap_or(&self.text);
        let starts = self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
            std::iter::once(0).chain(later).filter(|&start| start < text.len()).collect()
        });
        let index = number.checked_sub(1)? as usize;
        let line = &text[*starts.get(index)?..starts.get(index + 1).map_or(text.len(), |&end| end)];
        Some(line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line)))
    }
}

fn write_excerpt(out: &mut String, line: &str, column: u32, last_column: u32, style: Style) {
    let caret = line.floor_char_boundary((column as usize).saturating_sub(1));
    let start = line.floor_char_boundary(caret.saturating_sub(REACH));
    let end = line.floor_char_boundary(caret + REACH);
    let dots = |cut: bool| if cut { "..." } else { "" };
    let before = format!("{}{}", dots(start > 0), Inert(&line[start..caret]));
    let _ = writeln!(out, "{before}{}{}", Inert(&line[caret..end]), dots(end < line.len()));

    let marked = match last_column > column {
        true => &line[caret..line.ceil_char_boundary(last_column as usize).clamp(caret, end)],
        false => "",
    };
    let tildes = cover(&Inert(marked).to_string(), '~');
    let tail = tildes.strip_prefix('~').unwrap_or(&tildes);
    let _ = writeln!(out, "{}{style}^{tail}{style:#}", cover(&before, ' '));
}

/// As much `fill` as is as wide as `text` on a terminal. Tabs stay.
fn cover(text: &str, fill: char) -> String {
    let cells = |c: char| match c {
        '\t' => std::iter::repeat_n(c, 1),
        _ => std::iter::repeat_n(fill, c.width().unwrap_or(0)),
    };
    text.chars().flat_map(cells).collect()
}

/// Text from the input, with the characters that would steer a terminal escaped.
pub(crate) struct Inert<'a>(pub(crate) &'a str);

impl Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sets_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.0.chars().try_for_each(|c| match c.is_control() && c != '\t' || sets_direction(c) {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Inert(&self.file), self.line, self.column)
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Renderer::new().render(self).trim_end_matches('\n'))
    }
}

//! The text that a parser reads, and positions in it.

use crate::diagnostic::Position;
use crate::{Error, Result};
use std::fmt::Write;

/// Offsets and lines are 32 bits wide.
pub(super) const MAX_SOURCE_BYTES: usize = u32::MAX as usize - 1;

/// Text to parse, and the name that locations and errors give it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The file's name.
    pub name: &'a str,
    /// The text.
    pub text: &'a str,
    /// The line of the file that the text starts on.
    pub first_line: u32,
}

impl<'a> Source<'a> {
    /// A whole file. A byte-order mark is skipped.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.strip_prefix('\u{feff}').unwrap_or(text), first_line: 1 }
    }

    /// Turns a file's bytes into text, or says why they are not MLIR text.
    ///
    /// MLIR's strings and comments may hold bytes that are not UTF-8. Each becomes its `\XX`
    /// escape, which means the same there.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
        let problem = match bytes[..] {
            [b'M', b'L', 0xEF, b'R', ..] => {
                Some("the input is MLIR bytecode, where text is needed")
            }
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=255, 0, ..] | [0, 1..=255, 0, ..] => {
                Some("the input is UTF-16: save it as UTF-8")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::new(problem).at(Position { file: name.into(), line: 1, column: 1 }));
        }
        Ok(String::from_utf8(bytes).unwrap_or_else(|invalid| {
            let mut text = String::new();
            for chunk in invalid.as_bytes().utf8_chunks() {
                text.push_str(chunk.valid());
                chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
            }
            text
        }))
    }
}

/// Text without a file. MLIR calls it `-`.
impl<'a> From<&'a str> for Source<'a> {
    fn from(text: &'a str) -> Self {
        Self::new("-", text)
    }
}

impl<'a> From<&'a String> for Source<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

/// Beyond this many bytes, counting newlines in bulk beats going from line to line.
const FAR: usize = 1024;

/// Finds lines by counting from the last one asked for, which is nearly always just before.
#[derive(Clone, Copy)]
pub(super) struct LineCursor {
    line: u32,
    line_start: usize,
    /// Where the line's newline is, or the text ends.
    line_end: usize,
}

#[inline(always)]
fn line_end(text: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |len| offset + len)
}

impl LineCursor {
    pub(super) fn new(source: Source<'_>) -> Self {
        let line_end = line_end(source.text.as_bytes(), 0);
        Self { line: source.first_line, line_start: 0, line_end }
    }

    /// Moves to `offset`, which is at most the text's length, and returns its line and column.
    #[inline]
    pub(super) fn seek(&mut self, text: &[u8], offset: usize) -> (u32, u32) {
        if offset.wrapping_sub(self.line_start) > FAR
            && !(self.line_start..=self.line_end).contains(&offset)
        {
            self.jump(text, offset);
        }
        while offset > self.line_end {
            self.line = self.line.saturating_add(1);
            self.line_start = self.line_end + 1;
            self.line_end = line_end(text, self.line_start);
        }
        (self.line, (offset - self.line_start + 1) as u32)
    }

    #[cold]
    fn jump(&mut self, text: &[u8], offset: usize) {
        let newlines = |text| memchr::memchr_iter(b'\n', text).count() as u32;
        self.line = match offset < self.line_start {
            true => self.line - newlines(&text[offset..self.line_start]),
            false => self.line.saturating_add(newlines(&text[self.line_end..offset])),
        };
        self.line_start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
        self.line_end = line_end(text, offset);
    }
}

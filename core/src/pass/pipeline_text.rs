//! The cursor that reads pipelines and the options in them.

use crate::diagnostic::Position;
use crate::text::Source;
use crate::{Error, Result};
use std::fmt::Display;

/// How deep pipelines may be nested, in one another and in options.
const MAX_DEPTH: usize = 100;

/// The part of a pipeline's text that has yet to be read.
#[derive(Clone, Copy)]
pub(super) struct PipelineText<'s> {
    source: Source<'s>,
    start: usize,
    end: usize,
    depth: usize,
}

impl<'s> PipelineText<'s> {
    pub(super) fn new(source: Source<'s>) -> Self {
        Self { source, start: 0, end: source.text.len(), depth: 0 }
    }

    pub(super) fn rest(self) -> &'s str {
        &self.source.text[self.start..self.end]
    }

    pub(super) fn position(self) -> Position {
        let before = &self.source.text[..self.start];
        Position {
            file: self.source.name.into(),
            line: self.source.first_line + before.matches('\n').count() as u32,
            column: before.rsplit('\n').next().map_or(0, str::len) as u32 + 1,
        }
    }

    pub(super) fn error(self, message: impl Display) -> Error {
        Error::new(message).at(self.position())
    }

    pub(super) fn enter(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.error(format_args!("pipelines nest at most {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Skips white space, and returns what follows it.
    pub(super) fn peek(&mut self) -> Option<char> {
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        self.start = self.end - self.rest().trim_start_matches(is_space).len();
        self.rest().chars().next()
    }

    pub(super) fn eat(&mut self, symbol: char) -> bool {
        let is_there = self.peek() == Some(symbol);
        self.start += usize::from(is_there);
        is_there
    }

    pub(super) fn expect_end(&mut self, message: &str) -> Result {
        self.peek().map_or(Ok(()), |_| Err(self.error(message)))
    }

    /// Splits off the next `len` bytes.
    pub(super) fn take(&mut self, len: usize) -> Self {
        self.start += len;
        Self { start: self.start - len, end: self.start, ..*self }
    }

    /// The next name, which may be empty, and where it is.
    pub(super) fn name(&mut self) -> (Self, &'s str) {
        self.peek();
        let is_end = |c: char| !c.is_alphanumeric() && !"-_.$".contains(c);
        let name = self.take(self.rest().find(is_end).unwrap_or(self.rest().len()));
        (name, name.rest())
    }

    /// The length up to the first place outside brackets and quotes where `is_end` holds.
    fn balanced(self, is_end: impl Fn(usize, char) -> bool) -> Result<usize> {
        let mut open: Vec<(usize, char)> = Vec::new();
        for (offset, c) in self.rest().char_indices() {
            match (open.last(), c) {
                (None, _) if is_end(offset, c) => return Ok(offset),
                (Some(&(_, close)), _) if c == close => _ = open.pop(),
                (Some((_, '"' | '\'')), _) => {}
                (_, '"' | '\'') => open.push((offset, c)),
                (_, '{') => open.push((offset, '}')),
                (_, '(') => open.push((offset, ')')),
                _ => {}
            }
        }
        match open.pop() {
            None => Ok(self.rest().len()),
            Some((offset, close)) => Err(Self { start: self.start + offset, ..self }
                .error(format_args!("the `{close}` that closes this is missing"))),
        }
    }

    /// What is in the braces or quotes that start here.
    pub(super) fn enclosed(&mut self) -> Result<Self> {
        let whole = self.take(self.balanced(|offset, _| offset > 0)?);
        Ok(Self { start: whole.start + 1, end: whole.end - 1, ..whole })
    }

    /// The text up to the first of some characters outside brackets, without any braces or quotes
    /// around all of it.
    pub(super) fn value_until(&mut self, is_end: impl Fn(char) -> bool) -> Result<Self> {
        let whole = self.take(self.balanced(|_, c| is_end(c))?);
        let mut after = whole;
        let inside =
            whole.rest().starts_with(['{', '"', '\'']).then(|| after.enclosed()).transpose()?;
        Ok(inside.filter(|_| after.rest().is_empty()).unwrap_or(whole))
    }
}

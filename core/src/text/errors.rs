//! The parser's errors and warnings.
//!
//! The commonest messages start as MLIR's do, so that existing `expected-error` lines match.

use super::lexer::{self, TokenKind};
use super::{Mark, Parser};
use crate::diagnostic::{Diagnostic, Origin, Position};
use crate::{Error, Result};
use std::fmt::Display;

impl Parser<'_, '_> {
    /// The file, line and column of a mark.
    pub fn position(&self, mark: Mark) -> Position {
        let text = self.source.text.as_bytes();
        let (line, column) = { self.lines }.seek(text, text.len().min(mark.0 as usize));
        Position::new(self.source.name, line, column)
    }

    /// The place of the whole token at `mark`, for a diagnostic or a note.
    pub fn origin(&self, mark: Mark) -> Origin {
        let (start, position) = (mark.0 as usize, self.position(mark));
        let token = lexer::token_at(self.source.text.as_bytes(), start);
        let end = (token.start == start && token.end > start + 1)
            .then(|| (position.line, position.column + (token.end - 1 - start) as u32));
        Origin { end, ..position.into() }
    }

    /// An error at `mark`.
    #[cold]
    pub fn error_at(&self, mark: Mark, message: impl Display) -> Error {
        Error::new(message).at(self.origin(mark))
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        self.error_at(self.mark(), message)
    }

    /// Reports a warning at `mark`, and goes on.
    pub fn warn_at(&mut self, mark: Mark, message: impl Display) {
        self.emit(Diagnostic::warning(message).at(self.origin(mark)));
    }

    /// Reports a diagnostic, and goes on. They reach the sink once each, in the order of the text,
    /// at any number of threads.
    pub fn emit(&mut self, diagnostic: Diagnostic) {
        // Otherwise this text will be read again, in its turn.
        if self.require_order().is_ok() {
            self.context().emit(diagnostic);
        }
    }

    /// The error for a next token that is not `what`.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        // Something missing from the end of a line is reported there, not on the next line.
        let gap = self.source.text.get(self.previous_end..self.token.start).unwrap_or_default();
        let on_later_line =
            self.previous_end > 0 && gap.contains('\n') && self.peek() != TokenKind::Invalid;
        let mark = if on_later_line { Mark(self.previous_end as u32) } else { self.mark() };
        self.expected_at(mark, &what)
    }

    /// Like [`expect`](Self::expect). The error goes on with `purpose`: "to end the list".
    #[inline]
    pub(super) fn expect_for(&mut self, literal: &str, purpose: &str) -> Result {
        if self.eat(literal) { Ok(()) } else { Err(self.expected_literal(literal, purpose)) }
    }

    #[cold]
    fn expected_literal(&self, literal: &str, purpose: &str) -> Error {
        let space = if purpose.is_empty() { "" } else { " " };
        self.expected(format_args!("'{literal}'{space}{purpose}"))
    }

    pub(super) fn expected_at(&self, mark: Mark, what: &dyn Display) -> Error {
        let token = self.token_text();
        let found = match self.peek() {
            TokenKind::Invalid => {
                return self.error(lexer::explain_invalid(&self.source.text[self.token.start..]));
            }
            TokenKind::End => "the end of the input".into(),
            _ if token.len() > 40 => format!("'{}...'", &token[..token.floor_char_boundary(36)]),
            _ => format!("'{token}'"),
        };
        self.error_at(mark, format_args!("expected {what}, found {found}"))
    }

    /// Places an error that has no position, such as that of `get_checked`, at `mark`.
    #[inline]
    pub fn locate<T>(&self, mark: Mark, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.place(mark, error))
    }

    #[cold]
    fn place(&self, mark: Mark, error: Error) -> Error {
        let is_placed = error.diagnostics().all(|each| each.position().is_some());
        if is_placed { error } else { error.at(self.origin(mark)) }
    }
}

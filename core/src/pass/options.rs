//! The options of a pass, and the cursor that reads them and pipelines.

use super::{Pass, PassManager, PassRegistry};
use crate::diagnostic::Position;
use crate::text::Source;
use crate::{Error, Result};
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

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

    fn rest(self) -> &'s str {
        &self.source.text[self.start..self.end]
    }

    fn position(self) -> Position {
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
    fn take(&mut self, len: usize) -> Self {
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

    fn option_value(&mut self) -> Result<Self> {
        if self.rest().starts_with(['{', '"', '\'']) {
            return self.enclosed();
        }
        Ok(self.take(self.balanced(|_, c| c.is_whitespace())?))
    }
}

/// The options of one pass in a pipeline: `key=value`, or only `key`, separated by spaces.
/// A value that has spaces goes in quotes or braces.
pub struct PassOptions<'a> {
    registry: &'a PassRegistry,
    /// The keys and values that have yet to be asked for.
    given: Vec<(PipelineText<'a>, PipelineText<'a>)>,
    asked: Vec<String>,
}

impl<'a> PassOptions<'a> {
    /// `pass` with the options in `text`.
    pub(super) fn apply(
        registry: &'a PassRegistry,
        pass: &Arc<dyn Pass>,
        mut text: PipelineText<'a>,
    ) -> Result<Arc<dyn Pass>> {
        let mut options = Self { registry, given: Vec::new(), asked: Vec::new() };
        while text.peek().is_some() {
            let (key, name) = text.name();
            if name.is_empty() {
                return Err(key.error("expected an option; options are separated by spaces"));
            } else if options.given.iter().any(|(other, _)| other.rest() == name) {
                return Err(key.error(format_args!("the option `{name}` is given twice")));
            }
            options
                .given
                .push((key, if text.eat('=') { text.option_value()? } else { text.take(0) }));
        }
        let Some(&(first, _)) = options.given.first() else { return Ok(pass.clone()) };
        let configured =
            pass.with_options(&mut options).map_err(|error| error.at(first.position()))?;
        match options.given.first() {
            None => Ok(configured.into()),
            Some((key, _)) => Err(key.error(format_args!(
                "`{}` has no option `{}`; its options are {}",
                pass.name(),
                key.rest(),
                options.asked.join(", ")
            ))),
        }
    }

    fn take(&mut self, name: &str) -> Option<PipelineText<'a>> {
        self.asked.push(name.into());
        let index = self.given.iter().position(|(key, _)| key.rest() == name)?;
        Some(self.given.remove(index).1)
    }

    /// The value of an option, if it is given.
    pub fn get<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        let parse = |value: PipelineText<'_>| {
            value.rest().parse().map_err(|error| {
                value.error(format_args!("`{name}` cannot be `{}`: {error}", value.rest()))
            })
        };
        self.take(name).map(parse).transpose()
    }

    /// What goes with the word that an option has, if it is given.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        match choices.iter().find(|choice| choice.0 == value.rest()) {
            Some(choice) => Ok(Some(choice.1)),
            None => {
                let words = choices.iter().map(|choice| choice.0).filter(|word| !word.is_empty());
                let words = words.collect::<Vec<_>>().join(", ");
                Err(value.error(format_args!("`{name}` must be one of {words}")))
            }
        }
    }

    /// An option that is on or off, if it is given. Its name alone turns it on.
    pub fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        self.choice(
            name,
            &[("", true), ("true", true), ("false", false), ("1", true), ("0", false)],
        )
    }

    /// An option that lists passes, as in `cse,canonicalize`, if it is given.
    pub fn pipeline(&mut self, name: &str) -> Result<Option<PassManager>> {
        let Some(mut text) = self.take(name) else { return Ok(None) };
        text.enter()?;
        let pipeline = self.registry.steps(PassManager::new(), &mut text)?;
        text.expect_end("expected `,`")?;
        Ok(Some(pipeline))
    }
}

//! The parser's tokens and small values.

use super::entity_parser::EntityState;
use super::lexer::{self, Token, TokenKind};
use super::lists::list_methods;
use super::name_table::Name;
use super::source::{LineCursor, MAX_SOURCE_BYTES};
use super::{Parameter, Source};
use crate::context::DialectRef;

use crate::{Context, Error, Result};
use std::borrow::Cow;

/// How deep regions, types, attributes and expressions may nest, in all.
pub const MAX_NESTING: usize = 4096;

/// A place in the text, to report an error at later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) u32);

/// Whether the parser is reading a part of a file early, before the text in front of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Speculation {
    Off,
    Active,
    /// The part has turned out to depend on the text before it, and will be read again.
    Aborted,
}

/// Reads tokens, types and attributes.
///
/// Methods that take a `literal` accept punctuation and keywords alike: `"<"`, `"->"`, `"step"`.
pub struct Parser<'a, 'c> {
    ctx: &'c Context,
    pub(super) source: Source<'a>,
    pub(super) token: Token,
    /// Where the token before this one ended.
    pub(super) previous_end: usize,
    pub(super) lines: LineCursor,
    pub(super) depth: usize,
    pub(super) speculation: Speculation,
    pub(super) entities: EntityState<'a, 'c>,
}

impl<'a, 'c> Parser<'a, 'c> {
    /// A parser at the start of the text.
    pub fn new(ctx: &'c Context, source: impl Into<Source<'a>>) -> Result<Self> {
        let source = source.into();
        let parser = Self {
            ctx,
            source,
            token: lexer::token_at(source.text.as_bytes(), 0),
            previous_end: 0,
            lines: LineCursor::new(source),
            depth: 0,
            speculation: Speculation::Off,
            entities: EntityState::default(),
        };
        if source.text.len() > MAX_SOURCE_BYTES {
            return Err(parser.error_at(Mark(0), "the input is larger than the limit of 4 GiB"));
        }
        Ok(parser)
    }

    /// The context that parsed things are made in.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// The kind of the next token.
    #[inline]
    pub fn peek(&self) -> TokenKind {
        self.token.kind
    }

    /// The kind of the token after the next.
    pub fn peek_second(&self) -> TokenKind {
        lexer::token_at(self.source.text.as_bytes(), self.token.end).kind
    }

    /// The text of the next token.
    #[inline]
    pub fn token_text(&self) -> &'a str {
        &self.source.text[self.token.start..self.token.end]
    }

    /// The text of a token that has been passed.
    pub(super) fn token_text_at(&self, Mark(start): Mark) -> &'a str {
        let token = lexer::token_at(self.source.text.as_bytes(), start as usize);
        &self.source.text[token.start..token.end]
    }

    /// The next token as a name to look up.
    #[inline]
    pub(super) fn next_name(&self) -> Name<'a> {
        Name::new(self.source.text, self.mark(), (self.token.end - self.token.start) as u32)
    }

    /// Consumes the next token.
    // The lexer is inlined here so that its token stays in registers: copying one that has just
    // been written to memory stalls the processor.
    #[inline(never)]
    pub fn advance(&mut self) {
        self.previous_end = self.token.end;
        match lexer::common_token_at(self.source.text.as_bytes(), self.token.end) {
            Ok(token) => self.token = token,
            Err(offset) => self.advance_to_rare_token(offset),
        }
    }

    #[inline(never)]
    fn advance_to_rare_token(&mut self, offset: usize) {
        self.token = lexer::rare_token_at(self.source.text.as_bytes(), offset);
    }

    /// Continues at a byte offset, which may be inside the current token.
    #[inline]
    pub(super) fn seek(&mut self, offset: usize) {
        self.token.end = offset;
        self.advance();
    }

    /// Whether the next token is `literal`.
    #[inline]
    pub fn at(&self, literal: &str) -> bool {
        let Token { start, end, .. } = self.token;
        let text = self.source.text.as_bytes();
        // Most literals are one mark, which takes no call to compare.
        end - start == literal.len()
            && match literal.as_bytes() {
                [mark] => text[start] == *mark,
                word => text[start..end] == *word,
            }
    }

    /// Consumes the next token if it is `literal`.
    #[inline]
    pub fn eat(&mut self, literal: &str) -> bool {
        let found = self.at(literal);
        if found {
            self.advance();
        }
        found
    }

    /// Consumes `literal`, which must be next.
    #[inline]
    pub fn expect(&mut self, literal: &str) -> Result {
        self.expect_for(literal, "")
    }

    /// Consumes the next token if it is of this kind, and returns its text.
    #[inline]
    pub fn eat_token(&mut self, kind: TokenKind) -> Option<&'a str> {
        (self.token.kind == kind).then(|| {
            let text = self.token_text();
            self.advance();
            text
        })
    }

    /// Checks that the whole text has been read.
    pub fn expect_end(&self) -> Result {
        if self.peek() == TokenKind::End {
            Ok(())
        } else {
            Err(self.expected("the end of the input"))
        }
    }

    /// The place of the next token.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.token.start as u32)
    }

    #[inline]
    pub(super) fn line_and_column(&mut self, mark: Mark) -> (u32, u32) {
        let text = self.source.text.as_bytes();
        self.lines.seek(text, text.len().min(mark.0 as usize))
    }

    /// Runs one level of recursive syntax, within [`MAX_NESTING`] and without overflowing the stack.
    /// Types, attributes and regions do this themselves.
    #[inline]
    pub fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = crate::stack::recurse(|| level(self));
        self.depth -= 1;
        result
    }

    #[inline]
    pub(super) fn descend(&mut self) -> Result {
        self.reach(self.depth + 1)?;
        self.depth += 1;
        Ok(())
    }

    /// Notes that what is being read goes down to this level.
    #[inline]
    pub(super) fn reach(&mut self, depth: usize) -> Result {
        if depth > MAX_NESTING {
            return Err(self.error(format_args!(
                "this is nested deeper than the limit of {MAX_NESTING} levels"
            )));
        }
        self.entities.deepest = self.entities.deepest.max(depth);
        Ok(())
    }

    /// In a hook of a dialect that says `syntax: pure`: call it before a side effect, such as
    /// setting the body of a recursive type, and return its error.
    ///
    /// It fails on a thread that is reading ahead, so that the text is read again in its turn.
    /// Otherwise it keeps the spelling that is being read from being remembered.
    pub fn require_order(&mut self) -> Result {
        self.entities.has_side_effects = true;
        if self.speculation == Speculation::Off {
            return Ok(());
        }
        // A hook may drop the error.
        self.speculation = Speculation::Aborted;
        Err(Error::new("this cannot be read ahead"))
    }

    /// [`require_order`](Self::require_order) for the syntax of a dialect, unless that is pure.
    #[inline]
    pub(super) fn require_order_for(&mut self, dialect: Option<DialectRef<'c>>) -> Result {
        if dialect.is_some_and(DialectRef::has_pure_syntax) { Ok(()) } else { self.require_order() }
    }

    /// Reads any [`Parameter`]: a number, a string, an enum, a type, an attribute.
    #[inline]
    pub fn parse<T: Parameter<'c>>(&mut self) -> Result<T> {
        T::parse(self)
    }

    /// Reads a bare identifier.
    #[inline]
    pub fn keyword(&mut self) -> Result<&'a str> {
        self.eat_token(TokenKind::BareId).ok_or_else(|| self.expected("valid keyword"))
    }

    /// Reads a string as bytes.
    #[inline]
    pub fn bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        self.eat_token(TokenKind::String)
            .map(lexer::unescape)
            .ok_or_else(|| self.expected("string"))
    }

    /// Reads a string that must be UTF-8.
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let (mark, token) = (self.mark(), self.token_text());
        match self.bytes()? {
            Cow::Borrowed(_) => Ok(token[1..token.len() - 1].into()),
            Cow::Owned(bytes) => String::from_utf8(bytes)
                .map(Cow::Owned)
                .map_err(|_| self.error_at(mark, "this string must be valid UTF-8")),
        }
    }

    /// Reads a bare identifier or a string.
    #[inline]
    pub fn keyword_or_string(&mut self) -> Result<Cow<'a, [u8]>> {
        match self.peek() {
            TokenKind::String => self.bytes(),
            TokenKind::BareId => Ok(self.keyword()?.as_bytes().into()),
            _ => Err(self.expected("valid keyword or string")),
        }
    }

    /// Reads `@name` or `@"name"`, and returns the name.
    pub fn symbol_name(&mut self) -> Result<Cow<'a, [u8]>> {
        let token = self
            .eat_token(TokenKind::AtId)
            .ok_or_else(|| self.expected("valid '@'-identifier for symbol name"))?;
        let name = &token[1..];
        Ok(if name.starts_with('"') { lexer::unescape(name) } else { name.as_bytes().into() })
    }

    /// Reads an integer with an optional minus sign. It must fit `T`.
    #[inline]
    pub fn integer<T: TryFrom<i128> + TryFrom<u128>>(&mut self) -> Result<T> {
        let mark = self.mark();
        let (negative, magnitude) = self.sign_and_magnitude()?;
        let value = magnitude.and_then(|magnitude| match negative {
            true => T::try_from(0i128.checked_sub_unsigned(magnitude)?).ok(),
            false => T::try_from(magnitude).ok(),
        });
        let range = std::any::type_name::<T>();
        value.ok_or_else(|| {
            self.error_at(
                mark,
                format_args!("integer value too large: it does not fit in `{range}`"),
            )
        })
    }

    #[inline(always)]
    fn sign_and_magnitude(&mut self) -> Result<(bool, Option<u128>)> {
        let negative = self.eat("-");
        let digits =
            self.eat_token(TokenKind::Integer).ok_or_else(|| self.expected("integer value"))?;
        let magnitude = match digits.strip_prefix("0x") {
            Some(hex) => u128::from_str_radix(hex, 16),
            None => digits.parse(),
        };
        Ok((negative, magnitude.ok()))
    }

    /// One step through `key = value` pairs in any order: reads any comma, a key and `=`, and
    /// returns the key's index. `seen` has an entry for each key, false at the start.
    #[doc(hidden)]
    pub fn struct_key(&mut self, keys: &[&str], seen: &mut [bool]) -> Result<Option<usize>> {
        let goes_on = match seen.contains(&true) {
            true => seen.contains(&false) && self.eat(","),
            false => self.peek() == TokenKind::BareId,
        };
        if !goes_on {
            return Ok(None);
        }
        let Some(index) = keys.iter().position(|key| self.at(key)) else {
            return Err(self.expected(format_args!("one of '{}'", keys.join("', '"))));
        };
        if std::mem::replace(&mut seen[index], true) {
            return Err(self.error(format_args!("`{}` is given twice", keys[index])));
        }
        self.advance();
        self.expect("=").map(|()| Some(index))
    }

    /// Whether a new line starts here with the next op or block, which an optional part at the
    /// end of an op could be taken for: `%a, %b:2 =`, `"name"(` or `^label(...):`.
    #[inline]
    pub(super) fn at_next_statement(&self) -> bool {
        let gap = self.source.text.as_bytes().get(self.previous_end..self.token.start);
        gap.is_some_and(|gap| gap.contains(&b'\n')) && self.starts_statement()
    }

    fn starts_statement(&self) -> bool {
        let text = self.source.text.as_bytes();
        let mut next = lexer::token_at(text, self.token.end);
        let is = |token: lexer::Token, mark: &str| text[token.start..token.end] == *mark.as_bytes();
        match self.peek() {
            TokenKind::String => is(next, "("),
            TokenKind::CaretId if is(next, "(") => lexer::bracket_end(text, next.start)
                .is_ok_and(|end| is(lexer::token_at(text, end), ":")),
            TokenKind::CaretId => is(next, ":"),
            TokenKind::PercentId => {
                let is_name = |kind| matches!(kind, TokenKind::PercentId | TokenKind::Integer);
                while (is(next, ",") || is(next, ":"))
                    && let name = lexer::token_at(text, next.end)
                    && is_name(name.kind)
                {
                    next = lexer::token_at(text, name.end);
                }
                is(next, "=")
            }
            _ => false,
        }
    }

    /// Passes a comma, if `is_next` holds after it.
    pub(crate) fn eat_comma_before(&mut self, is_next: impl FnOnce(&Self) -> bool) -> bool {
        let before = (self.token, self.previous_end);
        let goes_on = self.eat(",") && is_next(self);
        if !goes_on {
            (self.token, self.previous_end) = before;
        }
        goes_on
    }

    list_methods!();
}

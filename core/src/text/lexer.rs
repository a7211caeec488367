//! Splits MLIR text into tokens, one at a time.

use super::scan::Class;

/// What a token is. Keywords are bare identifiers, and punctuation is told apart by its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `name`
    BareId,
    /// `@name` or `@"name"`
    AtId,
    /// `#name`
    HashId,
    /// `%name`
    PercentId,
    /// `^name`
    CaretId,
    /// `!name`
    BangId,
    /// `12` or `0xC`, without a sign
    Integer,
    /// `1.5e3`, without a sign
    Float,
    /// `"text"`
    String,
    /// `(`, `->`, `...` and the like
    Punctuation,
    /// The end of the input
    End,
    /// Text that is no token
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) start: usize,
    pub(super) end: usize,
}

const LETTER: Class = Class::new(b"AZ__az");
const DIGIT: Class = Class::new(b"09");
const HEX: Class = Class::new(b"09AFaf");
const BARE_NAME: Class = Class::new(b"$$..09AZ__az");
const PREFIXED_NAME: Class = Class::new(b"$$-.09AZ__az");
const SPACE: Class = Class::new(b"  ");

/// Whether `name` can be written without quotes.
#[inline]
pub fn is_bare_identifier(name: impl AsRef<[u8]>) -> bool {
    let name = name.as_ref();
    LETTER.is_at(name, 0) && BARE_NAME.skip(name, 1) == name.len()
}

/// The first token at or after `start`. An invalid one is empty and sits on the fault.
#[inline(never)]
pub(super) fn token_at(text: &[u8], start: usize) -> Token {
    common_token_at(text, start).unwrap_or_else(|start| rare_token_at(text, start))
}

/// The next token if it is a value, a keyword or simple punctuation, or else how far it got.
/// Testing for these in turn is predicted better than one jump.
#[inline(always)]
pub(super) fn common_token_at(text: &[u8], mut start: usize) -> Result<Token, usize> {
    let mut byte = *text.get(start).ok_or(start)?;
    if matches!(byte, b' ' | b'\n') {
        start = if byte == b' ' { start + 1 } else { SPACE.skip(text, start + 1) };
        byte = *text.get(start).ok_or(start)?;
    }
    let (kind, end) = match byte {
        b'%' if DIGIT.is_at(text, start + 1) => (TokenKind::PercentId, DIGIT.skip(text, start + 1)),
        b'%' if LETTER.is_at(text, start + 1) => {
            (TokenKind::PercentId, PREFIXED_NAME.skip(text, start + 1))
        }
        b'a'..=b'z' => (TokenKind::BareId, BARE_NAME.skip(text, start + 1)),
        _ if const { Class::new(b"(),,::<>") }.has(byte) => (TokenKind::Punctuation, start + 1),
        _ => return Err(start),
    };
    Ok(Token { kind, start, end })
}

#[inline(always)]
pub(super) fn rare_token_at(text: &[u8], mut start: usize) -> Token {
    use TokenKind::*;
    loop {
        let Some(&byte) = text.get(start) else {
            return Token { kind: End, start: text.len(), end: text.len() };
        };
        let next = start + 1;
        let token = |kind, end| Token { kind, start, end };
        let followed_by = |rest: &[u8]| text[next..].starts_with(rest);
        return match byte {
            b' ' | b'\n' | b'\t' | b'\r' | 0 => {
                start = SPACE.skip(text, next);
                continue;
            }
            b'/' if followed_by(b"/") => {
                start = comment_end(text, next);
                continue;
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => token(BareId, BARE_NAME.skip(text, next)),
            b'%' => prefixed(text, start, PercentId),
            b'0'..=b'9' => number(text, start),
            b'"' => string(text, start, next, String),
            b'-' if followed_by(b">") => token(Punctuation, start + 2),
            b'{' if followed_by(b"-#") => token(Punctuation, start + 3),
            b'#' if followed_by(b"-}") => token(Punctuation, start + 3),
            b'.' if followed_by(b"..") => token(Punctuation, start + 3),
            b':' | b',' | b'(' | b')' | b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'=' | b'+'
            | b'*' | b'-' | b'?' | b'|' | b'/' => token(Punctuation, next),
            b'#' => prefixed(text, start, HashId),
            b'^' => prefixed(text, start, CaretId),
            b'!' => prefixed(text, start, BangId),
            b'@' if followed_by(b"\"") => string(text, start, next + 1, AtId),
            b'@' if LETTER.is_at(text, next) => token(AtId, BARE_NAME.skip(text, next)),
            _ => token(Invalid, start),
        };
    }
}

#[inline(never)]
fn comment_end(text: &[u8], offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[offset..]).map_or(text.len(), |len| offset + len)
}

#[inline(always)]
fn prefixed(text: &[u8], start: usize, kind: TokenKind) -> Token {
    let end = match DIGIT.is_at(text, start + 1) {
        true => DIGIT.skip(text, start + 1),
        false => PREFIXED_NAME.skip(text, start + 1),
    };
    match end > start + 1 {
        true => Token { kind, start, end },
        false => Token { kind: TokenKind::Invalid, start, end: start },
    }
}

#[inline(always)]
fn number(text: &[u8], start: usize) -> Token {
    if text[start..].starts_with(b"0x") && HEX.is_at(text, start + 2) {
        return Token { kind: TokenKind::Integer, start, end: HEX.skip(text, start + 2) };
    }
    let mut end = DIGIT.skip(text, start);
    if text.get(end) != Some(&b'.') {
        return Token { kind: TokenKind::Integer, start, end };
    }
    end = DIGIT.skip(text, end + 1);
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if DIGIT.is_at(text, exponent) {
            end = DIGIT.skip(text, exponent);
        }
    }
    Token { kind: TokenKind::Float, start, end }
}

#[inline(always)]
fn string(text: &[u8], start: usize, contents: usize, kind: TokenKind) -> Token {
    match string_end(text, start, contents) {
        Ok(end) => Token { kind, start, end },
        Err(at) => Token { kind: TokenKind::Invalid, start: at, end: at },
    }
}

/// The end of the string that goes on at `offset`, or the place of its fault.
#[inline(never)]
fn string_end(text: &[u8], start: usize, mut offset: usize) -> Result<usize, usize> {
    loop {
        offset += memchr::memchr3(b'"', b'\\', b'\n', &text[offset..]).ok_or(start)?;
        match text[offset..] {
            [b'"', ..] => return Ok(offset + 1),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => offset += 2,
            [b'\\', ..] if HEX.is_at(text, offset + 1) && HEX.is_at(text, offset + 2) => {
                offset += 3
            }
            [b'\\', ..] => return Err(offset),
            _ => return Err(start),
        }
    }
}

/// Why the text at an invalid token is no token.
#[cold]
pub(super) fn explain_invalid(rest: &str) -> String {
    match rest.chars().next().unwrap_or(' ') {
        '"' => "this string is not closed on its line".into(),
        '@' if rest.starts_with("@\"") => "this string is not closed on its line".into(),
        '\\' => r#"unknown escape: strings have \n, \t, \", \\ and two hex digits"#.into(),
        '%' => "invalid SSA name: expected a name after '%'".into(),
        sigil @ ('#' | '^' | '!' | '@') => format!("expected a name after '{sigil}'"),
        other if other.is_ascii_graphic() => format!("unexpected character `{other}`"),
        other => {
            format!("unexpected character `{}` (U+{:04X})", other.escape_debug(), u32::from(other))
        }
    }
}

/// The bytes that a string token, quotes included, stands for.
pub(super) fn unescape(token: &str) -> std::borrow::Cow<'_, [u8]> {
    let mut rest = &token.as_bytes()[1..token.len() - 1];
    let Some(mut escape) = memchr::memchr(b'\\', rest) else { return rest.into() };
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        bytes.extend_from_slice(&rest[..escape]);
        let digit = |index: usize| char::from(rest[escape + index]).to_digit(16).unwrap_or(0) as u8;
        let (byte, len) = match rest[escape + 1] {
            b'n' => (b'\n', 2),
            b't' => (b'\t', 2),
            literal @ (b'"' | b'\\') => (literal, 2),
            _ => (digit(1) << 4 | digit(2), 3),
        };
        bytes.push(byte);
        rest = &rest[escape + len..];
        let Some(next) = memchr::memchr(b'\\', rest) else {
            bytes.extend_from_slice(rest);
            return bytes.into();
        };
        escape = next;
    }
}

/// The end of the bracket that opens at `start`, or the place and nature of a fault. Only brackets,
/// strings and arrows mean anything inside.
pub(super) fn bracket_end(text: &[u8], start: usize) -> Result<usize, (usize, &'static str)> {
    let (mut open, mut offset) = (smallvec::SmallVec::<[u8; 32]>::new(), start);
    while let Some(&byte) = text.get(offset) {
        offset += 1;
        match byte {
            b'<' => open.push(b'>'),
            b'(' => open.push(b')'),
            b'[' => open.push(b']'),
            b'{' => open.push(b'}'),
            b'-' if text.get(offset) == Some(&b'>') => offset += 1,
            // The constraint of an integer set.
            b'>' if open.last() == Some(&b')') && text.get(offset) == Some(&b'=') => {}
            b'>' | b')' | b']' | b'}' if open.pop() != Some(byte) => {
                return Err((
                    offset - 1,
                    "unbalanced bracket: it does not match the one that is open",
                ));
            }
            b'"' => {
                offset = string_end(text, offset - 1, offset)
                    .map_err(|at| (at, "this string is not closed, or has an unknown escape"))?;
            }
            0 => return Err((offset - 1, "unexpected zero byte")),
            _ => {}
        }
        if open.is_empty() {
            return Ok(offset);
        }
    }
    Err((start, "unbalanced '<' character in pretty dialect name: it is never closed"))
}

/// Whether the text is `<`, anything whose brackets pair up, and `>`.
pub(crate) fn is_one_bracket(text: &str) -> bool {
    text.starts_with('<') && bracket_end(text.as_bytes(), 0) == Ok(text.len())
}

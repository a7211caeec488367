//! Splits MLIR text into tokens, one at a time.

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

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const DOT_OR_DOLLAR: u8 = 4;
const DASH: u8 = 8;
const HEX: u8 = 16;
const BARE: u8 = LETTER | DIGIT | DOT_OR_DOLLAR;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'f' | b'A'..=b'F' => LETTER | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' => LETTER,
            b'0'..=b'9' => DIGIT | HEX,
            b'.' | b'$' => DOT_OR_DOLLAR,
            b'-' => DASH,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(text: &[u8], offset: usize, class: u8) -> bool {
    text.get(offset).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
}

#[inline(always)]
fn skip(text: &[u8], mut offset: usize, class: u8) -> usize {
    while is(text, offset, class) {
        offset += 1;
    }
    offset
}

/// Whether `name` can be written without quotes.
#[inline]
pub fn is_bare_identifier(name: impl AsRef<[u8]>) -> bool {
    let name = name.as_ref();
    is(name, 0, LETTER) && skip(name, 1, BARE) == name.len()
}

/// The first token at or after `start`. An invalid one is empty and sits on the fault.
#[inline(always)]
pub(super) fn token_at(text: &[u8], mut start: usize) -> Token {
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
                start = next;
                continue;
            }
            b'/' if followed_by(b"/") => {
                start =
                    memchr::memchr2(b'\n', b'\r', &text[next..]).map_or(text.len(), |n| next + n);
                continue;
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => token(BareId, skip(text, next, BARE)),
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
            b'@' if is(text, next, LETTER) => token(AtId, skip(text, next, BARE)),
            _ => token(Invalid, start),
        };
    }
}

#[inline(always)]
fn prefixed(text: &[u8], start: usize, kind: TokenKind) -> Token {
    let class = if is(text, start + 1, DIGIT) { DIGIT } else { BARE | DASH };
    match skip(text, start + 1, class) {
        end if end > start + 1 => Token { kind, start, end },
        _ => Token { kind: TokenKind::Invalid, start, end: start },
    }
}

#[inline(always)]
fn number(text: &[u8], start: usize) -> Token {
    if text[start..].starts_with(b"0x") && is(text, start + 2, HEX) {
        return Token { kind: TokenKind::Integer, start, end: skip(text, start + 2, HEX) };
    }
    let mut end = skip(text, start, DIGIT);
    if text.get(end) != Some(&b'.') {
        return Token { kind: TokenKind::Integer, start, end };
    }
    end = skip(text, end + 1, DIGIT);
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if is(text, exponent, DIGIT) {
            end = skip(text, exponent, DIGIT);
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
fn string_end(text: &[u8], start: usize, mut offset: usize) -> Result<usize, usize> {
    // Most strings end before a vectorised search has started up.
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | b'\n');
    offset += text[offset..].iter().take(24).take_while(is_plain).count();
    if text.get(offset) == Some(&b'"') {
        return Ok(offset + 1);
    }
    loop {
        offset += memchr::memchr3(b'"', b'\\', b'\n', &text[offset..]).ok_or(start)?;
        match text[offset..] {
            [b'"', ..] => return Ok(offset + 1),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => offset += 2,
            [b'\\', ..] if is(text, offset + 1, HEX) && is(text, offset + 2, HEX) => offset += 3,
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
        sigil @ ('%' | '#' | '^' | '!' | '@') => format!("expected a name after `{sigil}`"),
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
            b'>' | b')' | b']' | b'}' if open.pop() != Some(byte) => {
                return Err((offset - 1, "this bracket does not match the one that is open"));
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
    Err((start, "this bracket is never closed"))
}

/// Whether the text is `<`, anything whose brackets pair up, and `>`.
pub(crate) fn is_one_bracket(text: &str) -> bool {
    text.starts_with('<') && bracket_end(text.as_bytes(), 0) == Ok(text.len())
}

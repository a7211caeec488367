//! The parts of an opaque body that mean something only in their own file: aliases and distinct
//! attributes. A partial dialect's opaque types and attributes hold these as attributes, so that
//! they are defined and numbered anew in the output.

use super::lexer::{bracket_end, token_at};
use super::{Parser, Printer, TokenKind};
use crate::builtin::TypeAttr;
use crate::{Attribute, Result};
use std::ops::Range;

/// Each level scans and stores all the text inside it, so the limit is low.
const MAX_DISTINCT_DEPTH: u32 = 32;

/// Where the aliases and distinct attributes of a body are.
fn places(body: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut offset) = (body.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let token = token_at(bytes, offset);
            offset = token.end.max(token.start + 1);
            let next = bytes.get(token.end);
            match (token.kind, bytes.get(token.start..token.end)?) {
                (TokenKind::End, _) => return None,
                (TokenKind::HashId | TokenKind::BangId, name)
                    if !name.contains(&b'.') && next != Some(&b'<') =>
                {
                    return Some(token.start..offset);
                }
                (TokenKind::BareId, b"distinct") if next == Some(&b'[') => {
                    let id = token_at(bytes, offset + 1);
                    if id.kind == TokenKind::Integer && bytes[id.end..].starts_with(b"]<") {
                        offset = bracket_end(bytes, id.end + 1).ok()?;
                        return Some(token.start..offset);
                    }
                }
                _ => {}
            }
        }
    })
}

impl<'c> Parser<'_, 'c> {
    /// What each place in the body at `range` stands for. An undefined alias stays text.
    pub(super) fn embedded(&mut self, range: Range<usize>) -> Result<Vec<Option<Attribute<'c>>>> {
        let (text, resume) = (self.source.text, self.previous_end);
        let read = |place: Range<usize>| {
            self.seek(range.start + place.start);
            match self.peek() {
                TokenKind::BareId => self.embedded_distinct().map(Some),
                _ if !self.at_defined_alias() => Ok(None),
                TokenKind::BangId => Ok(Some(TypeAttr::get(self.ty()?).into())),
                _ => self.attr().map(Some),
            }
        };
        let embedded = places(&text[range.clone()]).map(read).collect();
        self.seek(resume);
        embedded
    }

    fn embedded_distinct(&mut self) -> Result<Attribute<'c>> {
        if self.entities.embedded_depth == MAX_DISTINCT_DEPTH {
            return Err(self.error(format_args!(
                "distinct attributes in unknown ones nest deeper than the limit of {MAX_DISTINCT_DEPTH} levels"
            )));
        }
        self.entities.embedded_depth += 1;
        let attr = self.attr();
        self.entities.embedded_depth -= 1;
        attr
    }
}

impl<'c> Printer<'_, 'c> {
    /// Writes a body with its places filled.
    pub(super) fn opaque_body(&mut self, body: &str, embedded: &[Option<Attribute<'c>>]) {
        let mut written = 0;
        for (attr, place) in embedded.iter().zip(places(body)) {
            if let Some(attr) = attr {
                self.text(&body[written..place.start]).attr(*attr);
                written = place.end;
            }
        }
        self.text(&body[written..]);
    }
}

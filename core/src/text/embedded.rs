//! The parts of an opaque body that mean something only in their own file: aliases, distinct
//! attributes and resources. Opaque types and attributes hold these as attributes, so that they are
//! defined and numbered anew in the output. The body keeps a fixed spelling in the place of each.

use super::lexer::{Token, bracket_end, token_at};
use super::{Parser, Printer, TokenKind};
use crate::builtin::*;
use crate::context::Entity;
use crate::{Attribute, Result, Type};
use std::borrow::Cow;
use std::ops::Range;

/// What an alias stands for is written out in its place, up to this much text. Above that it gets an
/// alias again, even in a local scope, so that aliases of aliases do not multiply.
pub(super) const MAX_EMBEDDED_BYTES: u32 = 4096;

/// Each level scans all the text inside it, so the limit is low.
const MAX_DISTINCT_DEPTH: u32 = 32;

#[derive(Clone, Copy)]
enum Place {
    Alias { is_in_location: bool },
    Distinct,
    Resource,
}

/// What each place of a body stands for. It is empty if none stands for anything.
type Embedded<'c> = Vec<Option<Attribute<'c>>>;

fn places(body: &str) -> impl Iterator<Item = (Range<usize>, Place)> {
    let (bytes, mut offset, mut location_end) = (body.as_bytes(), 0, 0);
    let text = move |token: Token| &bytes[token.start..token.end];
    let after = move |token: Token| token_at(bytes, token.end);
    std::iter::from_fn(move || {
        loop {
            let token = token_at(bytes, offset);
            offset = token.end.max(token.start + 1);
            let next = bytes.get(token.end);
            let (end, place) = match (token.kind, text(token)) {
                (TokenKind::End, _) => return None,
                (TokenKind::HashId | TokenKind::BangId, name)
                    if !name.contains(&b'.') && next != Some(&b'<') =>
                {
                    (token.end, Place::Alias { is_in_location: token.start < location_end })
                }
                (TokenKind::BareId, b"loc") if next == Some(&b'(') && offset > location_end => {
                    location_end = bracket_end(bytes, token.end).unwrap_or(bytes.len());
                    continue;
                }
                (TokenKind::BareId, b"distinct") if next == Some(&b'[') => {
                    let id = after(after(token));
                    if id.kind != TokenKind::Integer || !bytes[id.end..].starts_with(b"]<") {
                        continue;
                    }
                    (bracket_end(bytes, id.end + 1).ok()?, Place::Distinct)
                }
                (TokenKind::BareId, b"dense_resource") if text(after(token)) == b"<" => {
                    let name = after(after(token));
                    let is_name = matches!(name.kind, TokenKind::BareId | TokenKind::String);
                    if !is_name || text(after(name)) != b">" {
                        continue;
                    }
                    (after(name).end, Place::Resource)
                }
                _ => continue,
            };
            offset = end;
            return Some((token.start..end, place));
        }
    })
}

/// The body of an opaque type or attribute.
pub(super) fn body_of(entity: Entity<'_>) -> Option<&str> {
    match entity {
        Entity::Type(ty) => ty.dyn_cast().map(OpaqueType::body),
        Entity::Attribute(attr) => attr.dyn_cast().map(OpaqueAttr::body),
    }
}

/// Whether it is opaque, and its text depends on the file that it is written to.
pub(super) fn has_places(entity: Entity<'_>) -> bool {
    body_of(entity).is_some_and(|body| places(body).next().is_some())
}

impl<'a, 'c> Parser<'a, 'c> {
    /// The body at `range`, which has been passed, and what its places stand for. An alias that is
    /// not defined stays text.
    pub(super) fn opaque_body(
        &mut self,
        range: Range<usize>,
    ) -> Result<(Cow<'a, str>, Embedded<'c>)> {
        let (text, resume) = (&self.source.text[range.clone()], (self.token, self.previous_end));
        let (mut body, mut copied, mut embedded) = (String::new(), 0, Vec::new());
        for (at, place) in places(text) {
            self.seek(range.start + at.start);
            let (attr, spelling) = match place {
                Place::Alias { .. } => {
                    let spelling = if self.peek() == TokenKind::BangId { "!_" } else { "#_" };
                    (self.embedded_alias()?, spelling)
                }
                Place::Distinct => (Some(self.embedded_distinct()?), "distinct[0]<>"),
                Place::Resource => (Some(self.embedded_resource()?), "dense_resource<_>"),
            };
            embedded.push(attr);
            if attr.is_some() {
                body.extend([&text[copied..at.start], spelling]);
                copied = at.end;
            }
        }
        (self.token, self.previous_end) = resume;
        Ok(match copied {
            0 => (text.into(), Vec::new()),
            _ => ((body + &text[copied..]).into(), embedded),
        })
    }

    /// Keeps the literal at `range` as text, since only the dialect of its type could read it.
    pub(super) fn opaque_literal(
        &mut self,
        range: Range<usize>,
        ty: Type<'c>,
    ) -> Result<Attribute<'c>> {
        let ((text, embedded), mut body) = (self.opaque_body(range)?, String::new());
        let mut token = token_at(text.as_bytes(), 0);
        while token.end > token.start {
            let spelling = &text[token.start..token.end];
            body.push_str(if spelling == "," { ", " } else { spelling });
            token = token_at(text.as_bytes(), token.end);
        }
        OpaqueAttr::get_with_checked(self.context(), "builtin", &body, ty, &embedded)
            .map(Into::into)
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

    /// Any type after the name stays in the body, so the attribute's own is never written.
    fn embedded_resource(&mut self) -> Result<Attribute<'c>> {
        self.advance();
        self.expect("<")?;
        let bytes = UnrankedTensorType::get(IntegerType::get(self.context(), 8));
        DenseResourceElementsAttr::get_checked(bytes.into(), self.resource()?).map(Into::into)
    }
}

impl<'c> Printer<'_, 'c> {
    /// Writes a body with its places filled.
    pub(super) fn opaque_body(&mut self, body: &str, embedded: &[Option<Attribute<'c>>]) {
        let mut written = 0;
        if !embedded.is_empty() || self.is_collecting() {
            for (index, (at, place)) in places(body).enumerate() {
                match embedded.get(index).copied().flatten() {
                    Some(attr) => {
                        self.text(&body[written..at.start]).fill(place, attr);
                        written = at.end;
                    }
                    None => self.reserve_alias_name(&body[at.start + 1..at.end]),
                }
            }
        }
        self.text(&body[written..]);
    }

    fn fill(&mut self, place: Place, attr: Attribute<'c>) {
        let entity = attr.dyn_cast().map_or(attr.into(), |ty: TypeAttr| ty.value().into());
        match (place, attr.dyn_cast::<LocationAttr>()) {
            (Place::Resource, _) => _ = self.attr_without_type(attr),
            (Place::Alias { .. }, _) if self.embedded_alias(entity) => {}
            (Place::Alias { is_in_location: true }, Some(location)) => {
                _ = self.inner_location(location)
            }
            _ => _ = self.attr(attr),
        }
    }
}

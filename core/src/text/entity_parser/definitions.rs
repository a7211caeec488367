//! What a file has besides ops: alias definitions and the resource section.

use crate::builtin::{Blob, ExternalGroup, ExternalValue, OpaqueAttr, Resource, TypeAttr};
use crate::context::Entity;
use crate::text::embedded::MAX_EMBEDDED_BYTES;
use crate::text::entity_printer::is_always_aliased;
use crate::text::{Mark, Parser, TokenKind, lexer};
use crate::{Attribute, Result};
use hashbrown::HashMap;
use std::mem::{replace, take};

/// How many bytes of text an alias may stand for, beyond 16 times the size of its file. What is
/// printed as an alias again, such as a location, does not count.
pub const MAX_ALIAS_EXPANSION: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub(in crate::text) struct Alias<'c> {
    pub(super) entity: Entity<'c>,
    /// How many levels it nests.
    depth: u32,
    /// The size of its text with the aliases inside written out.
    size: u64,
    /// Where its definition ends.
    end: u32,
}

/// Where the lines after `offset` define aliases.
fn definitions_after(text: &str, offset: usize) -> HashMap<&str, Mark> {
    let (bytes, mut found) = (text.as_bytes(), HashMap::new());
    let mut next_token = 0;
    for newline in memchr::memchr_iter(b'\n', &bytes[offset..]) {
        if offset + newline < next_token {
            continue;
        }
        let name = lexer::token_at(bytes, offset + newline);
        next_token = name.start;
        if matches!(name.kind, TokenKind::HashId | TokenKind::BangId)
            && bytes.get(lexer::token_at(bytes, name.end).start) == Some(&b'=')
        {
            found.entry(&text[name.start..name.end]).or_insert(Mark(name.start as u32));
        }
    }
    found
}

impl<'c> Parser<'_, 'c> {
    /// Reads an alias definition or a resource section, if one is next.
    pub(in crate::text) fn top_level_definition(&mut self) -> Result<bool> {
        match self.peek() {
            TokenKind::HashId | TokenKind::BangId => self.alias_definition().map(|()| true),
            _ if self.at("{-#") => self.resource_section().map(|()| true),
            _ => Ok(false),
        }
    }

    fn alias_definition(&mut self) -> Result {
        let (name, mark, is_type) =
            (self.token_text(), self.mark(), self.peek() == TokenKind::BangId);
        let key = self.next_name();
        if let Some(&earlier) = self.entities.aliases.find(key) {
            // It has been read early.
            if earlier.mark == mark {
                self.seek(earlier.meaning.end as usize);
                return Ok(());
            }
            let (noun, id) = (if is_type { "type" } else { "attribute" }, &name[1..]);
            let error = self.error(format_args!("redefinition of {noun} alias id '{id}'"));
            return Err(error.note(self.origin(earlier.mark), "it is first defined here"));
        } else if name.contains('.') {
            return Err(
                self.error("the name of an alias has no `.`: such names belong to dialects")
            );
        }
        self.advance();
        self.expect_for(
            "=",
            if is_type { "in type alias definition" } else { "in attribute alias definition" },
        )?;
        (self.entities.deepest, self.entities.expansion) = (self.depth, 0);
        let entity = if is_type { self.ty()?.into() } else { self.attr()?.into() };
        if let Some(opaque) = Entity::attr_as::<OpaqueAttr>(entity) {
            opaque.keep_alias(&name[1..]);
        }
        let size =
            self.entities.expansion.saturating_add((self.previous_end - mark.0 as usize) as u64);
        if size > MAX_ALIAS_EXPANSION + 16 * self.source.text.len() as u64 {
            let limit = MAX_ALIAS_EXPANSION >> 20;
            let message =
                format_args!("`{name}` stands for more text than the limit of {limit} MiB");
            return Err(self.error_at(mark, message));
        }
        let depth = (self.entities.deepest - self.depth) as u32;
        // Only what has grown is worth asking about.
        let size = if size > 1024 && is_always_aliased(entity) { name.len() as u64 } else { size };
        self.entities
            .aliases
            .add(key, Alias { entity, depth, size, end: self.previous_end as u32 });
        Ok(())
    }

    pub(super) fn at_defined_alias(&self) -> bool {
        self.entities.aliases.find(self.next_name()).is_some()
    }

    /// Runs `read`, in which an alias may be one that the file defines further down.
    pub(super) fn with_later_aliases<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.entities.may_use_later_aliases, true);
        let result = read(self);
        self.entities.may_use_later_aliases = outer;
        result
    }

    /// What the alias that is next stands for, if it is defined.
    #[inline]
    fn find_alias(&mut self) -> Result<Option<Alias<'c>>> {
        if self.entities.may_use_later_aliases && !self.at_defined_alias() {
            self.define_alias_early()?;
        }
        Ok(self.entities.aliases.find(self.next_name()).map(|entry| entry.meaning))
    }

    #[cold]
    fn define_alias_early(&mut self) -> Result {
        self.require_order()?;
        let (text, name, here) = (self.source.text, self.token_text(), self.previous_end);
        let state = &mut self.entities;
        let later = state.later_aliases.get_or_insert_with(|| definitions_after(text, here));
        let Some(definition) = later.remove(name) else { return Ok(()) };
        let outer = (state.deepest, state.expansion, take(&mut state.open));
        self.rewind(definition);
        self.nested(Self::alias_definition)?;
        (self.entities.deepest, self.entities.expansion, self.entities.open) = outer;
        self.seek(here);
        Ok(())
    }

    pub(super) fn use_alias(&mut self) -> Result<Entity<'c>> {
        let Some(alias) = self.find_alias()? else {
            let id = &self.token_text()[1..];
            return Err(self.error(format_args!("undefined symbol alias id '{id}'")));
        };
        self.reach(self.depth + alias.depth as usize)?;
        self.entities.add_expansion(alias.size);
        self.advance();
        Ok(alias.entity)
    }

    /// What the alias that is next, in an opaque body, stands for.
    pub(in crate::text) fn embedded_alias(&mut self) -> Result<Option<Attribute<'c>>> {
        let Some(alias) = self.find_alias()? else {
            // The same text may mean something else further down.
            self.entities.has_side_effects = true;
            return Ok(None);
        };
        self.reach(self.depth + alias.depth as usize)?;
        // A large one is printed as an alias again.
        self.entities.add_expansion(alias.size.min(MAX_EMBEDDED_BYTES.into()));
        Ok(Some(match alias.entity {
            Entity::Type(ty) => TypeAttr::get(ty).into(),
            Entity::Attribute(attr) => attr,
        }))
    }

    /// Reads the name of a resource. The file may give its contents before or after.
    pub fn resource(&mut self) -> Result<Resource<'c>> {
        self.require_order()?;
        let (ctx, name) = (self.context(), self.keyword_or_string()?);
        let shared = self.entities.shares_resources.then(|| Resource::find(ctx, &name)).flatten();
        let known = self.entities.resources.entry(name.clone());
        Ok(*known.or_insert_with(|| shared.unwrap_or_else(|| Resource::declare(ctx, name))))
    }

    fn resource_section(&mut self) -> Result {
        self.delimited("{-#", "#-}", |parser| {
            let group = match parser.token_text() {
                "dialect_resources" => Self::dialect_resources,
                "external_resources" => Self::external_resources,
                _ => return Err(parser.expected("'dialect_resources' or 'external_resources'")),
            };
            parser.advance();
            parser.expect(":")?;
            parser.delimited("{", "}", group)
        })
    }

    /// The external resources of a file that has been read.
    pub(in crate::text) fn take_external_resources(&mut self) -> Vec<ExternalGroup> {
        take(&mut self.entities.external)
    }

    fn dialect_resources(&mut self) -> Result {
        if !self.eat("builtin") {
            return Err(self.expected("'builtin', the one dialect with resources"));
        }
        self.expect(":")?;
        self.delimited("{", "}", |parser| {
            let resource = parser.resource()?;
            parser.expect(":")?;
            let (mark, (alignment, bytes)) = (parser.mark(), parser.blob()?);
            parser.locate(mark, resource.set_blob(Blob { alignment, data: &bytes }))
        })
    }

    fn external_resources(&mut self) -> Result {
        let name = self.keyword()?;
        self.expect(":")?;
        let entries = self.list("{", "}", |parser| {
            let key = parser.keyword_or_string()?.into_owned();
            parser.expect(":")?;
            let value = match parser.peek() {
                _ if parser.token_text().starts_with("\"0x") => {
                    parser.blob().map(|(alignment, bytes)| ExternalValue::Blob(alignment, bytes))?
                }
                TokenKind::String => ExternalValue::String(parser.bytes()?.into_owned()),
                _ => ExternalValue::Bool(parser.parse()?),
            };
            Ok((key, value))
        })?;
        let groups = &mut self.entities.external;
        let index = *self.entities.external_indices.entry(name).or_insert_with(|| {
            groups.push(ExternalGroup { name: name.into(), entries: Vec::new() });
            groups.len() - 1
        });
        groups[index].entries.extend(entries);
        Ok(())
    }

    /// Reads hexadecimal bytes, of which the first four are an alignment.
    fn blob(&mut self) -> Result<(u32, Vec<u8>)> {
        let (mark, mut bytes) = (self.mark(), self.hex_string()?);
        let alignment = bytes.first_chunk().map(|&first| u32::from_le_bytes(first));
        let Some(alignment) = alignment.filter(|it| it.is_power_of_two() || *it == 0) else {
            let rule =
                "a blob starts with its alignment, a power of two in four little-endian bytes";
            return Err(self.error_at(mark, rule));
        };
        bytes.drain(..4);
        Ok((alignment.max(1), bytes))
    }
}

//! Reads types and attributes.

mod affine;
mod attributes;
mod definitions;
mod dialects;
mod elements;
mod locations;
mod numbers;
mod recent;
mod types;

pub use definitions::MAX_ALIAS_EXPANSION;

pub(super) use locations::TrailingLocation;

use super::name_table::NameTable;
use super::{Mark, Parser, Source};
use crate::builtin::{DistinctAttr, ExternalGroup, NamedAttribute, Resource};
use crate::context::{Cast, Entity, EntityDef};
use crate::storage::Erased;
use crate::{Attribute, Context, Error, Result, Type};
use hashbrown::HashMap;
use std::borrow::Cow;

pub(super) type AliasTable<'c> = NameTable<definitions::Alias<'c>>;

/// What a file calls each of its resources.
pub(crate) type ResourceNames<'a, 'c> = HashMap<Cow<'a, [u8]>, Resource<'c>>;

#[derive(Default)]
pub(super) struct EntityState<'a, 'c> {
    /// By name, with the `#` or `!`.
    pub(super) aliases: AliasTable<'c>,
    /// The deepest level since the current alias definition began.
    pub(super) deepest: usize,
    /// The bytes that the aliases used since then stand for.
    expansion: u64,
    /// Where the aliases further down are defined, once a location has asked for one.
    later_aliases: Option<HashMap<&'a str, Mark>>,
    may_use_later_aliases: bool,
    /// Whether the spelling being read must be read again the next time.
    pub(super) has_side_effects: bool,
    scalars: types::ScalarCache<'c>,
    recent: recent::Recent<'a, 'c>,
    /// A buffer that dictionaries share.
    spare_entries: Vec<NamedAttribute<'c>>,
    attribute: dialects::OpenAttribute<'c>,
    /// The kind that has just been named, for the hook that all run-time kinds share.
    runtime_kind: Option<crate::context::RuntimeKind<'c>>,
    /// The recursive entities whose bodies are being read.
    open: Vec<Entity<'c>>,
    /// How many distinct attributes are being read inside opaque bodies.
    pub(super) embedded_depth: u32,
    distinct: HashMap<u64, DistinctAttr<'c>>,
    resources: ResourceNames<'a, 'c>,
    external: Vec<ExternalGroup>,
    /// The index of each of those, by name.
    external_indices: HashMap<&'a str, usize>,
    /// Whether a resource's name means the context's resource of that name, and not a new one.
    shares_resources: bool,
}

impl EntityState<'_, '_> {
    fn add_expansion(&mut self, bytes: u64) {
        self.expansion = self.expansion.saturating_add(bytes);
    }
}

impl<'c> Parser<'_, 'c> {
    /// Reads an instance of a kind through its hook.
    fn run_hook(&mut self, def: &'static EntityDef, start: Mark) -> Result<Erased<'c>> {
        if !def.is_builtin() {
            self.require_order_for(self.context().dialect(def.dialect))?;
        }
        let parsed = self.nested(|parser| (def.parse)(parser));
        self.locate(start, parsed)
    }

    /// In the syntax of a recursive type or attribute: reads the body of `entity`, inside which
    /// [`is_inside`](Self::is_inside) holds for it.
    pub fn body_of<T>(
        &mut self,
        entity: impl Into<Entity<'c>>,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.entities.open.push(entity.into());
        let parsed = body(self);
        self.entities.open.pop();
        parsed
    }

    /// Whether the [body of](Self::body_of) `entity` is being read, where its name alone can
    /// stand for it.
    pub fn is_inside(&self, entity: impl Into<Entity<'c>>) -> bool {
        self.entities.open.contains(&entity.into())
    }

    /// Casts what was read at `mark`, or reports that it is not `what()`.
    #[doc(hidden)]
    pub fn narrow<U: Copy + std::fmt::Display, T: Cast<U>>(
        &self,
        mark: Mark,
        untyped: U,
        what: fn() -> String,
    ) -> Result<T> {
        match T::cast_from(untyped) {
            Some(narrowed) => Ok(narrowed),
            None => Err(self.mismatch(mark, &untyped, what)),
        }
    }

    #[cold]
    fn mismatch(&self, mark: Mark, found: &dyn std::fmt::Display, what: fn() -> String) -> Error {
        self.error_at(mark, format_args!("expected {}, found `{found:.200}`", what()))
    }

    /// Goes back to a token that has been passed.
    fn rewind(&mut self, mark: Mark) {
        self.seek(mark.0 as usize);
    }

    /// The byte that follows the next token directly.
    fn byte_after_token(&self) -> Option<u8> {
        self.source.text.as_bytes().get(self.token.end).copied()
    }
}

fn parse_whole<'c, T: super::Parameter<'c>>(ctx: &'c Context, source: Source<'_>) -> Result<T> {
    let mut parser = Parser::new(ctx, source)?;
    parser.entities.shares_resources = true;
    let parsed = parser.parse()?;
    parser.expect_end().map(|()| parsed)
}

/// Reads a type or an attribute that bytecode holds as text, given what its file has defined.
pub(crate) fn parse_entry<'a, 'c>(
    ctx: &'c Context,
    text: &'a str,
    is_type: bool,
    distinct: &mut HashMap<u64, DistinctAttr<'c>>,
    resources: &mut ResourceNames<'a, 'c>,
) -> Result<Entity<'c>> {
    let mut parser = Parser::new(ctx, text)?;
    let mut exchange = |parser: &mut Parser<'a, 'c>| {
        std::mem::swap(&mut parser.entities.distinct, distinct);
        std::mem::swap(&mut parser.entities.resources, resources);
    };
    exchange(&mut parser);
    let parsed = if is_type { parser.ty().map(Into::into) } else { parser.attr().map(Into::into) };
    exchange(&mut parser);
    parsed.and_then(|entity| parser.expect_end().map(|()| entity))
}

impl<'c> Type<'c> {
    /// Reads text that is one type.
    pub fn parse<'a>(ctx: &'c Context, text: impl Into<Source<'a>>) -> Result<Self> {
        parse_whole(ctx, text.into())
    }
}

impl<'c> Attribute<'c> {
    /// Reads text that is one attribute.
    pub fn parse<'a>(ctx: &'c Context, text: impl Into<Source<'a>>) -> Result<Self> {
        parse_whole(ctx, text.into())
    }
}

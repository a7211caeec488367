//! The aliases of types and attributes: their names, their uses and their definitions.

use super::{Prefix, TypeSuffix};
use crate::builtin::{
    AffineMapAttr, DistinctAttr, IntegerSetAttr, LocationAttr, OpaqueAttr, TupleType, UnitAttr,
};
use crate::context::Entity;
use crate::interface;
use crate::sparse_map::SparseMap;
use crate::text::{Printer, append};
use hashbrown::HashSet;
use std::borrow::Cow;
use std::ops::Range;

/// Lets a dialect name the types and attributes that are written once, at the top of a file.
#[interface(dialect)]
pub trait AliasNames<'c> {
    /// The alias of a type or attribute of any dialect, without `!` or `#`. A name that several
    /// share is numbered.
    fn alias_name(self, entity: Entity<'c>) -> Option<String>;
}

pub(super) fn builtin_name(entity: Entity<'_>) -> Option<&str> {
    match entity {
        Entity::Type(ty) => {
            ty.dyn_cast().filter(|it: &TupleType| it.types().len() > 16).and(Some("tuple"))
        }
        Entity::Attribute(attr) if attr.isa::<AffineMapAttr>() => Some("map"),
        Entity::Attribute(attr) if attr.isa::<IntegerSetAttr>() => Some("set"),
        Entity::Attribute(attr) if attr.isa::<LocationAttr>() => Some("loc"),
        Entity::Attribute(attr) if attr.isa::<OpaqueAttr>() => {
            attr.cast::<OpaqueAttr>().kept_alias()
        }
        Entity::Attribute(attr) => attr
            .dyn_cast()
            .filter(|it: &DistinctAttr| !it.referenced().isa::<UnitAttr>())
            .and(Some("distinct")),
    }
}

/// Whether the entity's own dialect gives it an alias.
pub(crate) fn is_always_aliased(entity: Entity<'_>) -> bool {
    let names = || entity.descriptor().dialect().dyn_cast::<AnyAliasNames>();
    builtin_name(entity).is_some() || names().and_then(|names| names.alias_name(entity)).is_some()
}

/// A name that the lexer takes whole and that does not look like a dialect's.
pub(super) fn sanitized(name: String) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | b'-');
    let starts_with_digit = name.starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit && name.bytes().all(is_kept) {
        return name;
    }
    let mut clean = String::from(if starts_with_digit { "_" } else { "" });
    for byte in name.bytes() {
        match byte {
            _ if is_kept(byte) => clean.push(byte.into()),
            b' ' => clean.push('_'),
            _ => clean.push_str(&format!("{byte:X}")),
        }
    }
    clean
}

/// Tells the aliases of one stem apart: `map`, `map1`, `map2`.
pub(super) struct Numbering<'c> {
    stems: Vec<Cow<'c, str>>,
    counts: Vec<u64>,
    /// The names so far, if any can clash: only with a reserved one, or if a stem ends in a digit.
    taken: Option<HashSet<Vec<u8>>>,
}

fn ends_in_digit(stem: &str) -> bool {
    stem.ends_with(|c: char| c.is_ascii_digit())
}

impl<'c> Numbering<'c> {
    pub(super) fn new(stems: Vec<Cow<'c, str>>, reserved: HashSet<Vec<u8>>) -> Self {
        let may_clash = !reserved.is_empty() || stems.iter().any(|stem| ends_in_digit(stem));
        let taken = may_clash.then_some(reserved);
        Self { counts: vec![0; stems.len()], stems, taken }
    }

    pub(super) fn write_next(&mut self, stem: usize, out: &mut Vec<u8>) {
        let (start, count, stem) = (out.len(), &mut self.counts[stem], &self.stems[stem]);
        loop {
            out.extend_from_slice(stem.as_bytes());
            if *count > 0 {
                out.extend(ends_in_digit(stem).then_some(b'_'));
                append::decimal(out, *count);
            }
            *count += 1;
            if self.taken.as_mut().is_none_or(|taken| taken.insert(out[start..].to_vec())) {
                return;
            }
            out.truncate(start);
        }
    }
}

pub(super) struct Alias<'c> {
    pub(super) entity: Entity<'c>,
    /// Where it is in the names.
    pub(super) name: Range<usize>,
    /// Whether it is defined after the IR.
    pub(super) is_deferred: bool,
}

/// The index of each entity that the dry run has visited, by the entity's number.
#[derive(Default)]
pub(super) struct AliasIndices {
    pub(super) anywhere: SparseMap,
    /// For the aliases that are used nowhere else.
    pub(super) in_opaque_bodies: SparseMap,
}

#[derive(Default)]
pub(in crate::text) struct Aliases<'c> {
    /// In the order of their definitions.
    pub(super) all: Vec<Alias<'c>>,
    pub(super) names: Vec<u8>,
    pub(super) indices: AliasIndices,
    /// The index of each visited entity's alias, if it has one.
    pub(super) of_visited: Vec<Option<u32>>,
}

impl<'c> Aliases<'c> {
    #[inline]
    fn index_in(&self, indices: &SparseMap, entity: Entity<'c>) -> Option<usize> {
        let visited = indices.get(entity.erase().number())?;
        self.of_visited[visited as usize].map(|index| index as usize)
    }

    #[inline]
    pub(super) fn index_of(&self, entity: Entity<'c>) -> Option<usize> {
        self.index_in(&self.indices.anywhere, entity)
    }

    fn embedded_index_of(&self, entity: Entity<'c>) -> Option<usize> {
        self.index_in(&self.indices.in_opaque_bodies, entity)
    }

    pub(super) fn has(&self, entity: Entity<'c>) -> bool {
        self.index_of(entity).or_else(|| self.embedded_index_of(entity)).is_some()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

impl<'c> Printer<'_, 'c> {
    /// Writes the entity's alias, if it has one.
    #[inline]
    pub(super) fn alias(&mut self, entity: Entity<'c>) -> bool {
        self.entities.aliases.index_of(entity).is_some_and(|index| self.alias_if_defined(index))
    }

    /// Writes the alias that the entity has in opaque bodies alone, if it has one.
    pub(in crate::text) fn embedded_alias(&mut self, entity: Entity<'c>) -> bool {
        let index = self.entities.aliases.embedded_index_of(entity);
        self.collect_embedded(entity) || index.is_some_and(|index| self.alias_if_defined(index))
    }

    /// Writes an alias whose definition comes earlier in the text.
    fn alias_if_defined(&mut self, index: usize) -> bool {
        let turn = |index: usize| (self.entities.aliases.all[index].is_deferred, index);
        let now = self.entities.defining.map_or((false, usize::MAX), turn);
        let is_defined = turn(index) < now;
        if is_defined {
            self.alias_name(index);
        }
        is_defined
    }

    pub(super) fn alias_name(&mut self, index: usize) {
        let Aliases { all, names, .. } = &*self.entities.aliases;
        self.out.push(if matches!(all[index].entity, Entity::Type(_)) { b'!' } else { b'#' });
        self.out.extend_from_slice(&names[all[index].name.clone()]);
    }

    /// Writes a line for each alias that goes before the IR, or for each that goes after it.
    pub(in crate::text) fn alias_definitions(&mut self, deferred: bool) {
        let count = self.entities.aliases.all.len();
        for index in 0..count {
            let Alias { entity, is_deferred, .. } = self.entities.aliases.all[index];
            if is_deferred == deferred {
                self.alias_name(index);
                self.entities.defining = Some(index);
                self.text(" = ").spell_out(entity, Prefix::Full, TypeSuffix::Always);
                self.entities.defining = None;
                self.text("\n").flush(super::elements::CHUNK);
            }
        }
    }
}

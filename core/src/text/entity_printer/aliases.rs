//! Which types and attributes get aliases, under what names and in what order.

use super::{Prefix, TypeSuffix};
use crate::builtin::{
    AffineMapAttr, DistinctAttr, IntegerSetAttr, LocationAttr, OpaqueAttr, TupleType, UnitAttr,
};
use crate::context::Entity;
use crate::interface;
use crate::sparse_map::SparseMap;
use crate::text::{Printer, append};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// Lets a dialect name the types and attributes that are written once, at the top of a file.
#[interface(dialect)]
pub trait AliasNames<'c> {
    /// The alias of a type or attribute of any dialect, without `!` or `#`. A name that several
    /// share is numbered.
    fn alias_name(self, entity: Entity<'c>) -> Option<String>;
}

fn builtin_name(entity: Entity<'_>) -> Option<&str> {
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
pub(in crate::text) fn is_always_aliased(entity: Entity<'_>) -> bool {
    let names = || entity.descriptor().dialect().dyn_cast::<AnyAliasNames>();
    builtin_name(entity).is_some() || names().and_then(|names| names.alias_name(entity)).is_some()
}

/// A name that the lexer takes whole and that does not look like a dialect's.
fn sanitized(name: &str) -> String {
    let mut clean =
        String::from(if name.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" });
    for byte in name.bytes() {
        match byte {
            b'$' | b'_' | b'-' => clean.push(byte.into()),
            _ if byte.is_ascii_alphanumeric() => clean.push(byte.into()),
            b' ' => clean.push('_'),
            _ => clean.push_str(&format!("{byte:X}")),
        }
    }
    clean
}

/// An entity that the dry run has met, and that has or may hold an alias.
struct Visited<'c> {
    entity: Entity<'c>,
    /// Its alias before numbering, as an index into the stems.
    stem: Option<u32>,
    /// The longest way down to an alias, counting both ends; 0 if there is none.
    depth: u32,
    /// Only the locations of ops use it, so it can be defined after the IR.
    is_deferred: bool,
    /// The visited entities directly inside, while it is deferred.
    parts: SmallVec<[u32; 4]>,
}

#[derive(Default)]
pub(super) struct Collector<'c> {
    dialects: Vec<AnyAliasNames<'c>>,
    indices: SparseMap,
    visited: Vec<Visited<'c>>,
    stems: HashMap<Cow<'c, str>, u32>,
    /// The entity whose parts are being visited.
    parent: Option<u32>,
    pub(super) is_deferring: bool,
    /// Some entities that hold no alias, by their number: types recur all the time.
    plain: Vec<Cell<usize>>,
}

impl<'c> Collector<'c> {
    #[inline]
    fn name_for(&self, entity: Entity<'c>) -> Option<Cow<'c, str>> {
        let suggested = self.dialects.iter().find_map(|dialect| dialect.alias_name(entity));
        match suggested.filter(|name| !name.is_empty()) {
            Some(name) => Some(sanitized(&name).into()),
            None => builtin_name(entity).map(Cow::Borrowed),
        }
    }

    /// Whether a short look shows that nothing in the entity needs to be recorded. Most of a file
    /// is like that, and so takes no table.
    fn is_settled(&self, entity: Entity<'c>, budget: &mut u32) -> bool {
        let number = entity.erase().number();
        let plain = &self.plain[number % PLAIN_SLOTS];
        if plain.get() == number {
            return true;
        }
        if let Some(index) = self.indices.get(number) {
            return self.parent.is_none() && !self.visited[index as usize].is_deferred;
        }
        if *budget == 0 || self.name_for(entity).is_some() {
            return false;
        }
        *budget -= 1;
        let is_settled = entity.all_children(|part| self.is_settled(part, budget));
        // With nothing recorded yet, the answer cannot depend on where the entity is met.
        if is_settled && self.visited.is_empty() {
            plain.set(number);
        }
        is_settled
    }

    fn stop_deferring(&mut self, index: u32) {
        let mut pending = vec![index];
        while let Some(index) = pending.pop() {
            let visited = &mut self.visited[index as usize];
            visited.is_deferred = false;
            pending.extend(visited.parts.drain(..));
        }
    }

    fn add_to_parent(&mut self, index: u32) {
        let (Some(parent), depth) = (self.parent, self.visited[index as usize].depth) else {
            return;
        };
        let parent = &mut self.visited[parent as usize];
        if depth > 0 {
            parent.depth = parent.depth.max(depth + 1);
        }
        if parent.is_deferred {
            parent.parts.push(index);
        }
    }

    /// Each alias comes after those inside it. Then types go first, and equal names go together.
    fn finish(self) -> Aliases<'c> {
        let mut stems: Vec<_> = self.stems.into_iter().collect();
        stems.sort();
        let mut ranks = vec![0; stems.len()];
        (0..).zip(&stems).for_each(|(rank, (_, stem))| ranks[*stem as usize] = rank);
        let place = |(index, it): (u32, &Visited)| {
            let (is_attr, rank) =
                (matches!(it.entity, Entity::Attribute(_)), ranks[it.stem? as usize]);
            Some(((it.depth, is_attr, rank), index))
        };
        let mut order: Vec<((_, _, u32), _)> = (0..).zip(&self.visited).filter_map(place).collect();
        order.sort_by_key(|&(place, _)| place);

        let mut aliases = Aliases { indices: self.indices, ..Aliases::default() };
        aliases.of_visited = vec![None; self.visited.len()];
        let mut numbering = Numbering::new(stems.into_iter().map(|(stem, _)| stem).collect());
        for ((_, _, rank), index) in order {
            let Visited { entity, is_deferred, .. } = self.visited[index as usize];
            let start = aliases.names.len();
            numbering.write_next(rank as usize, &mut aliases.names);
            aliases.of_visited[index as usize] = Some(aliases.all.len() as u32);
            aliases.all.push(Alias { entity, name: start..aliases.names.len(), is_deferred });
        }
        aliases
    }
}

/// Tells the aliases of one stem apart: `map`, `map1`, `map2`.
struct Numbering<'c> {
    stems: Vec<Cow<'c, str>>,
    counts: Vec<u64>,
    /// The names so far, if those of two stems can clash: only if one ends in a digit.
    taken: Option<HashSet<Vec<u8>>>,
}

fn ends_in_digit(stem: &str) -> bool {
    stem.ends_with(|c: char| c.is_ascii_digit())
}

impl<'c> Numbering<'c> {
    fn new(stems: Vec<Cow<'c, str>>) -> Self {
        let taken = stems.iter().any(|stem| ends_in_digit(stem)).then(HashSet::new);
        Self { counts: vec![0; stems.len()], stems, taken }
    }

    fn write_next(&mut self, stem: usize, out: &mut Vec<u8>) {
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

struct Alias<'c> {
    entity: Entity<'c>,
    /// Where it is in the names.
    name: Range<usize>,
    is_deferred: bool,
}

#[derive(Default)]
pub(in crate::text) struct Aliases<'c> {
    /// In the order of their definitions.
    all: Vec<Alias<'c>>,
    names: Vec<u8>,
    /// The index of each entity that the dry run has visited, and by that the index of any alias.
    indices: SparseMap,
    of_visited: Vec<Option<u32>>,
}

impl<'c> Aliases<'c> {
    #[inline]
    fn index_of(&self, entity: Entity<'c>) -> Option<usize> {
        let visited = self.indices.get(entity.erase().number())?;
        self.of_visited[visited as usize].map(|index| index as usize)
    }

    pub(super) fn has(&self, entity: Entity<'c>) -> bool {
        self.index_of(entity).is_some()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

const PLAIN_SLOTS: usize = 4096;

/// How many parts of an entity are looked at before it is recorded instead.
const SHORT_LOOK: u32 = 48;

impl<'c> Printer<'_, 'c> {
    /// Starts a dry run, which finds the aliases of what it prints. Its output is discarded.
    pub(in crate::text) fn begin_collecting(&mut self) {
        let dialects =
            self.context().dialects().into_iter().filter_map(|it| it.dyn_cast()).collect();
        self.entities.collector = Some(Box::new(Collector {
            dialects,
            plain: vec![Cell::new(0); PLAIN_SLOTS],
            ..Collector::default()
        }));
    }

    /// Takes the aliases that another printer's dry run has found.
    pub(in crate::text) fn use_aliases(&mut self, aliases: Arc<Aliases<'c>>) {
        self.entities.aliases = aliases;
    }

    /// Ends the dry run, and returns what it has found.
    pub(in crate::text) fn end_collecting(&mut self) -> Arc<Aliases<'c>> {
        self.out.clear();
        if let Some(collector) = self.entities.collector.take() {
            self.entities.aliases = collector.finish().into();
        }
        self.entities.aliases.clone()
    }

    /// Whether this is the dry run.
    #[inline]
    pub(in crate::text) fn is_collecting(&self) -> bool {
        self.entities.collector.is_some()
    }

    /// Whether printing the entity in the dry run would change nothing.
    #[inline]
    pub(in crate::text) fn is_collected(&self, entity: impl Into<Entity<'c>>) -> bool {
        let collector = self.entities.collector.as_ref();
        collector.is_none_or(|collector| collector.is_settled(entity.into(), &mut { SHORT_LOOK }))
    }

    pub(super) fn collect(&mut self, entity: Entity<'c>, suffix: TypeSuffix) {
        if self.is_collected(entity) {
            return;
        }
        let Some(collector) = &mut self.entities.collector else { return };
        let is_deferred = collector.is_deferring;
        if let Some(index) = collector.indices.get(entity.erase().number()) {
            if !is_deferred && collector.visited[index as usize].is_deferred {
                collector.stop_deferring(index);
            }
            return collector.add_to_parent(index);
        }
        let (index, name) = (collector.visited.len() as u32, collector.name_for(entity));
        // A definition always shows the type.
        let (depth, suffix) = if name.is_some() { (1, TypeSuffix::Always) } else { (0, suffix) };
        let next_stem = collector.stems.len() as u32;
        let stem = name.map(|name| *collector.stems.entry(name).or_insert(next_stem));
        collector.indices.insert(entity.erase().number(), index);
        collector.visited.push(Visited {
            entity,
            stem,
            depth,
            is_deferred,
            parts: SmallVec::new(),
        });
        let parent = collector.parent.replace(index);
        self.spell_out(entity, Prefix::Full, suffix);
        if let Some(collector) = &mut self.entities.collector {
            collector.parent = parent;
            collector.add_to_parent(index);
        }
    }

    /// Writes the entity's alias, if it has one.
    #[inline]
    pub(super) fn alias(&mut self, entity: Entity<'c>) -> bool {
        let Some(index) = self.entities.aliases.index_of(entity) else { return false };
        let is_undefined = matches!(entity, Entity::Type(_))
            && self.entities.undefined_types.is_some_and(|first| index >= first);
        if !is_undefined {
            self.alias_name(index);
        }
        !is_undefined
    }

    fn alias_name(&mut self, index: usize) {
        let Aliases { all, names, .. } = &*self.entities.aliases;
        self.out.push(if matches!(all[index].entity, Entity::Type(_)) { b'!' } else { b'#' });
        append::part(&mut self.out, names, all[index].name.clone());
    }

    /// Writes a line for each alias that goes before the IR, or for each that goes after it.
    pub(in crate::text) fn alias_definitions(&mut self, deferred: bool) {
        let count = self.entities.aliases.all.len();
        for index in 0..count {
            let Alias { entity, is_deferred, .. } = self.entities.aliases.all[index];
            if is_deferred == deferred {
                self.alias_name(index);
                self.entities.undefined_types = Some(index);
                self.text(" = ").spell_out(entity, Prefix::Full, TypeSuffix::Always);
                self.entities.undefined_types = None;
                self.text("\n").flush(super::elements::CHUNK);
            }
        }
    }
}

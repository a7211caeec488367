//! The dry run, which finds the entities that get aliases.

use super::aliases::{Alias, AliasIndices, Aliases, Numbering, builtin_name, sanitized};
use super::{AliasNames, AnyAliasNames, Prefix, TypeSuffix};
use crate::context::Entity;
use crate::sparse_map::SparseMap;
use crate::text::embedded::MAX_EMBEDDED_BYTES;
use crate::text::{Printer, embedded};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::cell::Cell;

const PLAIN_SLOTS: usize = 4096;

/// How many parts of an entity are looked at before it is recorded instead.
const SHORT_LOOK: u32 = 48;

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

/// What a short look at an entity shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    /// It holds no alias.
    Plain,
    /// Its aliases have been recorded, and this use adds nothing to that.
    Recorded,
    Unsettled,
}

#[derive(Default)]
pub(super) struct Collector<'c> {
    dialects: Vec<AnyAliasNames<'c>>,
    /// Whether only opaque bodies get aliases.
    is_local: bool,
    indices: AliasIndices,
    visited: Vec<Visited<'c>>,
    stems: HashMap<Cow<'c, str>, u32>,
    /// The names of undefined aliases in opaque bodies, which must stay undefined.
    reserved: HashSet<Vec<u8>>,
    /// The entity whose parts are being visited.
    parent: Option<u32>,
    pub(super) is_deferring: bool,
    /// Some entities that hold no alias, by their number: types recur all the time.
    plain: Vec<Cell<usize>>,
    /// The size of each entity in an opaque body.
    sizes: SparseMap,
    /// The entities that have been searched for opaque bodies.
    searched: HashSet<Entity<'c>>,
}

impl<'c> Collector<'c> {
    #[inline]
    fn name_for(&self, entity: Entity<'c>) -> Option<Cow<'c, str>> {
        if self.is_local {
            return None;
        }
        let suggested = self.dialects.iter().find_map(|dialect| dialect.alias_name(entity));
        match suggested.filter(|name| !name.is_empty()) {
            Some(name) => Some(sanitized(name).into()),
            None => builtin_name(entity).map(Cow::Borrowed),
        }
    }

    /// Most of a file is settled by a short look, and so takes no table.
    #[inline]
    fn look(&self, entity: Entity<'c>, budget: &mut u32) -> Look {
        let number = entity.erase().number();
        if self.plain[number % PLAIN_SLOTS].get() == number {
            Look::Plain
        } else {
            self.look_inside(entity, budget)
        }
    }

    fn look_inside(&self, entity: Entity<'c>, budget: &mut u32) -> Look {
        let number = entity.erase().number();
        if let Some(index) = self.indices.anywhere.get(number) {
            let is_settled = self.parent.is_none() && !self.visited[index as usize].is_deferred;
            return if is_settled { Look::Recorded } else { Look::Unsettled };
        }
        if *budget == 0 || self.name_for(entity).is_some() || embedded::has_places(entity) {
            return Look::Unsettled;
        }
        *budget -= 1;
        let mut look = Look::Plain;
        entity.all_children(|part| {
            look = look.max(self.look(part, budget));
            look != Look::Unsettled
        });
        if look == Look::Plain {
            self.plain[number % PLAIN_SLOTS].set(number);
        }
        look
    }

    /// The length of its text without aliases, or `LARGE`. It stays the same when the aliases inside
    /// are written out, so printed IR prints as itself.
    fn size(&mut self, entity: Entity<'c>) -> u32 {
        /// Some parts have no text, such as the type of a plain number, so this leaves a margin.
        const LARGE: u32 = 8 * MAX_EMBEDDED_BYTES;
        let number = entity.erase().number();
        if let Some(size) = self.sizes.get(number) {
            return size;
        }
        // That is its size if it is inside itself.
        self.sizes.insert(number, LARGE);
        let mut parts = 0;
        let is_cheap = entity.all_children(|part| {
            parts += crate::stack::recurse(|| self.size(part));
            parts < LARGE
        });
        let len = is_cheap.then(|| entity.to_string().len());
        let size =
            len.filter(|&len| len <= MAX_EMBEDDED_BYTES as usize).map_or(LARGE, |len| len as u32);
        self.sizes.insert(number, size);
        size
    }

    fn stop_deferring(&mut self, index: u32) {
        let mut pending = vec![index];
        while let Some(index) = pending.pop() {
            let visited = &mut self.visited[index as usize];
            visited.is_deferred = false;
            pending.extend(visited.parts.drain(..));
        }
    }

    fn revisit(&mut self, index: u32) {
        if !self.is_deferring && self.visited[index as usize].is_deferred {
            self.stop_deferring(index);
        }
        self.add_to_parent(index);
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
        let stems = stems.into_iter().map(|(stem, _)| stem).collect();
        let mut numbering = Numbering::new(stems, self.reserved);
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

/// The name of an entity's kind: `blocked` for `#gpu.blocked<...>`.
fn kind_name(entity: Entity<'_>) -> &str {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let unregistered =
        embedded::body_of(entity).and_then(|body| body.split(|c| !is_in_name(c)).next());
    unregistered.filter(|name| !name.is_empty()).unwrap_or(entity.descriptor().mnemonic())
}

impl<'c> Printer<'_, 'c> {
    /// Starts a dry run, which finds the aliases of what it prints. Its output is discarded.
    pub(in crate::text) fn begin_collecting(&mut self) {
        let dialects =
            self.context().dialects().into_iter().filter_map(|it| it.dyn_cast()).collect();
        self.entities.collector = Some(Box::new(Collector {
            dialects,
            is_local: self.options.local_scope,
            plain: vec![Cell::new(0); PLAIN_SLOTS],
            ..Collector::default()
        }));
    }

    /// Ends the dry run, and keeps the aliases that it has found.
    pub(in crate::text) fn end_collecting(&mut self) {
        self.out.clear();
        if let Some(collector) = self.entities.collector.take() {
            self.entities.aliases = collector.finish().into();
        }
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
        collector.is_none_or(|it| it.look(entity.into(), &mut { SHORT_LOOK }) != Look::Unsettled)
    }

    pub(super) fn collect(&mut self, entity: Entity<'c>, suffix: TypeSuffix) {
        let Some(collector) = &mut self.entities.collector else { return };
        let number = entity.erase().number();
        if collector.plain[number % PLAIN_SLOTS].get() == number {
            return;
        } else if let Some(index) = collector.indices.anywhere.get(number) {
            return collector.revisit(index);
        }
        let name = collector.name_for(entity);
        if name.is_some() || collector.look(entity, &mut { SHORT_LOOK }) == Look::Unsettled {
            collector.indices.anywhere.insert(number, collector.visited.len() as u32);
            self.visit(entity, name, suffix);
        }
    }

    /// Gives what an alias in an opaque body stands for an alias there, if it is large and has none
    /// of its own. Returns whether it has.
    pub(super) fn collect_embedded(&mut self, entity: Entity<'c>) -> bool {
        let Some(collector) = &mut self.entities.collector else { return false };
        let number = entity.erase().number();
        if let Some(index) = collector.indices.in_opaque_bodies.get(number) {
            collector.revisit(index);
        } else if collector.name_for(entity).is_none()
            && collector.size(entity) > MAX_EMBEDDED_BYTES
        {
            collector.indices.in_opaque_bodies.insert(number, collector.visited.len() as u32);
            self.visit(
                entity,
                Some(sanitized(kind_name(entity).into()).into()),
                TypeSuffix::Always,
            );
        } else {
            return false;
        }
        true
    }

    /// In the dry run, for an entity that MLIR does not look into for aliases: looks only at the
    /// opaque bodies in it.
    pub(in crate::text) fn collect_opaque_bodies(&mut self, root: impl Into<Entity<'c>>) {
        let mut pending = SmallVec::<[Entity<'c>; 8]>::from_slice(&[root.into()]);
        while let Some(entity) = pending.pop() {
            let is_new = !self.is_collected(entity)
                && self.entities.collector.as_mut().is_some_and(|it| it.searched.insert(entity));
            if is_new && embedded::has_places(entity) {
                self.collect(entity, TypeSuffix::Always);
            } else if is_new {
                entity.for_each_child(|part| pending.push(part));
            }
        }
    }

    /// In the dry run: keeps every alias from getting this name.
    pub(in crate::text) fn reserve_alias_name(&mut self, name: &str) {
        if let Some(collector) = &mut self.entities.collector {
            collector.reserved.insert(name.into());
        }
    }

    /// Records an entity, and goes through its parts.
    fn visit(&mut self, entity: Entity<'c>, name: Option<Cow<'c, str>>, suffix: TypeSuffix) {
        let Some(collector) = &mut self.entities.collector else { return };
        let (index, is_deferred) = (collector.visited.len() as u32, collector.is_deferring);
        // A definition always shows the type.
        let (depth, suffix) = if name.is_some() { (1, TypeSuffix::Always) } else { (0, suffix) };
        let next_stem = collector.stems.len() as u32;
        let stem = name.map(|name| *collector.stems.entry(name).or_insert(next_stem));
        let parts = SmallVec::new();
        collector.visited.push(Visited { entity, stem, depth, is_deferred, parts });
        let parent = collector.parent.replace(index);
        self.spell_out(entity, Prefix::Full, suffix);
        if let Some(collector) = &mut self.entities.collector {
            collector.parent = parent;
            collector.add_to_parent(index);
        }
    }
}

//! Which types and attributes get aliases, under what names and in what order.

use super::{Prefix, TypeSuffix};
use crate::builtin::{
    AffineMapAttr, DistinctAttr, IntegerSetAttr, LocationAttr, OpaqueAttr, TupleType, UnitAttr,
};
use crate::context::Entity;
use crate::interface;
use crate::text::Printer;
use hashbrown::{HashMap, HashSet};
use std::borrow::Cow;
use std::cell::Cell;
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
    name: Option<Cow<'c, str>>,
    /// The longest way down to an alias, counting both ends; 0 if there is none.
    depth: u32,
    /// Only the locations of ops use it, so it can be defined after the IR.
    is_deferred: bool,
    /// The visited entities directly inside, while it is deferred.
    parts: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Collector<'c> {
    dialects: Vec<AnyAliasNames<'c>>,
    indices: HashMap<Entity<'c>, u32>,
    visited: Vec<Visited<'c>>,
    /// The entity whose parts are being visited.
    parent: Option<u32>,
    pub(super) is_deferring: bool,
    /// Some entities that hold no alias, by a hash of their address: types recur all the time.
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
        let address = entity.erase().address();
        let plain = &self.plain[(address / 16) % PLAIN_SLOTS];
        if plain.get() == address {
            return true;
        }
        if let Some(&index) = self.indices.get(&entity) {
            return self.parent.is_none() && !self.visited[index as usize].is_deferred;
        }
        if *budget == 0 || self.name_for(entity).is_some() {
            return false;
        }
        *budget -= 1;
        let mut is_settled = true;
        entity.for_each_child(|part| is_settled = is_settled && self.is_settled(part, budget));
        // With nothing recorded yet, the answer cannot depend on where the entity is met.
        if is_settled && self.indices.is_empty() {
            plain.set(address);
        }
        is_settled
    }

    fn stop_deferring(&mut self, index: u32) {
        let mut pending = vec![index];
        while let Some(index) = pending.pop() {
            let visited = &mut self.visited[index as usize];
            visited.is_deferred = false;
            pending.append(&mut visited.parts);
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
        let mut named: Vec<_> = self.visited.into_iter().filter(|it| it.name.is_some()).collect();
        let is_attr = |it: &Visited| matches!(it.entity, Entity::Attribute(_));
        named.sort_by(|a, b| (a.depth, is_attr(a), &a.name).cmp(&(b.depth, is_attr(b), &b.name)));
        let (mut taken, mut counts) = (HashSet::new(), HashMap::<String, usize>::new());
        let mut aliases = Aliases::default();
        for Visited { entity, name, is_deferred, .. } in named {
            let stem = name.unwrap_or_default();
            let gap = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
            let count = counts.entry_ref(&*stem).or_default();
            let name = loop {
                let name =
                    if *count == 0 { stem.to_string() } else { format!("{stem}{gap}{count}") };
                *count += 1;
                if taken.insert(name.clone()) {
                    break name;
                }
            };
            aliases.indices.insert(entity, aliases.all.len());
            aliases.all.push(Alias { entity, name, is_deferred });
        }
        aliases
    }
}

struct Alias<'c> {
    entity: Entity<'c>,
    name: String,
    is_deferred: bool,
}

#[derive(Default)]
pub(in crate::text) struct Aliases<'c> {
    /// In the order of their definitions.
    all: Vec<Alias<'c>>,
    indices: HashMap<Entity<'c>, usize>,
}

impl<'c> Aliases<'c> {
    pub(super) fn has(&self, entity: Entity<'c>) -> bool {
        self.indices.contains_key(&entity)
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
        if let Some(&index) = collector.indices.get(&entity) {
            if !is_deferred && collector.visited[index as usize].is_deferred {
                collector.stop_deferring(index);
            }
            return collector.add_to_parent(index);
        }
        let (index, name) = (collector.visited.len() as u32, collector.name_for(entity));
        // A definition always shows the type.
        let (depth, suffix) = if name.is_some() { (1, TypeSuffix::Always) } else { (0, suffix) };
        collector.indices.insert(entity, index);
        collector.visited.push(Visited { entity, name, depth, is_deferred, parts: Vec::new() });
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
        let aliases = &self.entities.aliases;
        let Some(&index) = aliases.indices.get(&entity) else { return false };
        let is_type = matches!(entity, Entity::Type(_));
        if is_type && self.entities.undefined_types.is_some_and(|first| index >= first) {
            return false;
        }
        self.out.push(if is_type { b'!' } else { b'#' });
        self.out.extend_from_slice(aliases.all[index].name.as_bytes());
        true
    }

    /// Writes a line for each alias that goes before the IR, or for each that goes after it.
    pub(in crate::text) fn alias_definitions(&mut self, deferred: bool) {
        let count = self.entities.aliases.all.len();
        for index in 0..count {
            let Alias { entity, is_deferred, .. } = self.entities.aliases.all[index];
            if is_deferred == deferred {
                self.alias(entity);
                self.entities.undefined_types = Some(index);
                self.text(" = ").spell_out(entity, Prefix::Full, TypeSuffix::Always);
                self.entities.undefined_types = None;
                self.text("\n").flush(super::elements::CHUNK);
            }
        }
    }
}

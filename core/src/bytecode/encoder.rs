//! Writes numbers and strings, and gathers the tables of a file.

use super::draft::{Draft, Hole, Span, Table, push_varint};
use super::format::MAX_SHARED_STRING;
use super::{Encode, builtin};
use crate::builtin::{DistinctAttr, FileLoc, Location, Resource, StringAttr};
use crate::context::Entity;
use crate::sparse_map::SparseMap;
use crate::text::print_entry;
use crate::{Attribute, Context, Result, Type, ensure};
use hashbrown::HashMap;
use std::collections::VecDeque;
use std::hash::Hash;
use std::mem::take;

/// An entry of a [`Table`].
#[derive(Default)]
pub(super) struct Entry<'c> {
    /// The type or attribute, unless it is a place in a file.
    pub(super) entity: Option<Entity<'c>>,
    /// The bytes of its strings and blobs, which are not in its span.
    pub(super) payload: u64,
    pub(super) span: Span,
    pub(super) uses: u64,
    /// For a distinct attribute that text mentions, its number there.
    pub(super) place_from_end: Option<u32>,
    pub(super) dialect: u32,
    pub(super) is_compact: bool,
}

/// Values in the order in which they were met.
pub(super) struct Numbered<T> {
    pub(super) items: Vec<T>,
    indices: HashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Numbered<T> {
    pub(super) fn new() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }

    #[inline]
    pub(super) fn index(&mut self, item: T) -> u32 {
        *self.indices.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }
}

#[derive(Default)]
pub(super) struct Strings {
    /// Each with a zero byte after it.
    pub(super) data: Vec<u8>,
    pub(super) sizes: Vec<usize>,
    indices: HashMap<Box<[u8]>, u64>,
}

impl Strings {
    pub(super) fn index(&mut self, text: &[u8]) -> u64 {
        let next = self.sizes.len() as u64;
        let is_shared = text.len() <= MAX_SHARED_STRING;
        let index = if is_shared { *self.indices.entry_ref(text).or_insert(next) } else { next };
        if index == next {
            self.data.extend_from_slice(text);
            self.data.push(0);
            self.sizes.push(text.len() + 1);
        }
        index
    }
}

type Place<'c> = (StringAttr<'c>, u32, u32);

/// An entry that has an id and has yet to be written.
enum Pending<'c> {
    Entity(Entity<'c>),
    Place(Place<'c>),
}

/// Writes the fields of a type or an attribute.
pub struct Encoder<'c> {
    ctx: &'c Context,
    pub(super) version: u64,
    pub(super) draft: Draft,
    /// By [`Table`].
    pub(super) tables: [Vec<Entry<'c>>; 4],
    pub(super) strings: Strings,
    pub(super) dialects: Numbered<&'c str>,
    pub(super) resources: Numbered<Resource<'c>>,
    pub(super) blobs: Vec<&'c [u8]>,
    /// The distinct attributes that text entries mention, by their numbers there.
    distinct: Numbered<DistinctAttr<'c>>,
    entity_ids: SparseMap,
    place_ids: HashMap<Place<'c>, u32>,
    pending: VecDeque<(u32, Pending<'c>)>,
    /// That of the entry being written.
    payload: u64,
    wants_text: bool,
}

fn table_of(entity: Entity<'_>) -> Table {
    if matches!(entity, Entity::Type(_)) { Table::Types } else { Table::Attrs }
}

impl<'c> Encoder<'c> {
    pub(super) fn new(ctx: &'c Context, version: u64) -> Self {
        let mut dialects = Numbered::new();
        dialects.index("builtin");
        Self {
            ctx,
            version,
            draft: Draft::default(),
            tables: Default::default(),
            strings: Strings::default(),
            dialects,
            resources: Numbered::new(),
            blobs: Vec::new(),
            distinct: Numbered::new(),
            entity_ids: SparseMap::default(),
            place_ids: HashMap::new(),
            pending: VecDeque::new(),
            payload: 0,
            wants_text: false,
        }
    }

    /// The context of what is being written.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    /// Says that the encoding cannot hold this type or attribute, which is then written as text.
    pub fn fall_back_to_text(&mut self) {
        self.wants_text = true;
    }

    #[inline]
    pub(super) fn byte(&mut self, byte: u8) -> &mut Self {
        self.draft.bytes.push(byte);
        self
    }

    /// Writes an unsigned number, in one to nine bytes.
    #[inline]
    pub fn varint(&mut self, value: u64) -> &mut Self {
        push_varint(&mut self.draft.bytes, value);
        self
    }

    #[inline]
    pub(super) fn count(&mut self, count: usize) -> &mut Self {
        self.varint(count as u64)
    }

    /// Writes a signed number.
    #[inline]
    pub fn signed(&mut self, value: i64) -> &mut Self {
        self.varint((value << 1 ^ value >> 63) as u64)
    }

    /// Writes a number with a flag in its lowest bit.
    ///
    /// # Panics
    /// If the number has more than 63 bits.
    #[inline]
    pub fn flagged(&mut self, value: u64, flag: bool) -> &mut Self {
        assert!(value >> 63 == 0, "{value} leaves no room for a flag");
        self.varint(value << 1 | u64::from(flag))
    }

    /// Writes a truth value.
    #[inline]
    pub fn boolean(&mut self, value: bool) -> &mut Self {
        self.byte(value.into())
    }

    /// Writes any value that has an encoding.
    #[inline]
    pub fn write<T: Encode<'c, Family>, Family>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    /// Writes a length and the items.
    pub fn list<T: Encode<'c, Family>, Family>(&mut self, items: &[T]) -> &mut Self {
        items.iter().fold(self.count(items.len()), Self::write)
    }

    /// Writes whether there is a value, and then that with `write`.
    pub fn optional<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) -> &mut Self {
        self.boolean(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
        self
    }

    /// Writes a length and the bytes, which are not copied until the file is written out.
    pub fn blob(&mut self, bytes: &'c [u8]) -> &mut Self {
        let hole = Hole::Blob(self.blobs.len() as u32);
        self.blobs.push(bytes);
        self.payload += bytes.len() as u64;
        self.count(bytes.len()).draft.hole(hole);
        self
    }

    /// Writes a string through the file's table.
    pub fn string(&mut self, text: &[u8]) -> &mut Self {
        let index = self.strings.index(text);
        self.payload += text.len() as u64;
        self.varint(index)
    }

    pub(super) fn resource(&mut self, resource: Resource<'c>) -> &mut Self {
        let index = self.resources.index(resource);
        self.varint(index.into())
    }

    #[inline]
    pub(super) fn new_entry(&mut self, table: Table) -> u32 {
        let entries = &mut self.tables[table as usize];
        entries.push(Entry::default());
        entries.len() as u32 - 1
    }

    #[inline]
    pub(super) fn index(&mut self, table: Table, id: u32, flag: Option<bool>) -> &mut Self {
        self.tables[table as usize][id as usize].uses += 1;
        self.draft.hole(flag.map_or(Hole::Index(table, id), |flag| Hole::Flagged(table, id, flag)));
        self
    }

    #[inline]
    pub(super) fn id(&mut self, entity: Entity<'c>) -> u32 {
        self.entity_ids.get(entity.erase().number()).unwrap_or_else(|| self.new_id(entity))
    }

    fn new_id(&mut self, entity: Entity<'c>) -> u32 {
        let id = match entity.attr_as::<FileLoc<'c>>().filter(|place| !place.is_range()) {
            Some(place) => self.place_id((place.file(), place.line(), place.column())),
            None => {
                let id = self.new_entry(table_of(entity));
                self.pending.push_back((id, Pending::Entity(entity)));
                id
            }
        };
        self.entity_ids.insert(entity.erase().number(), id);
        id
    }

    #[inline]
    fn place_id(&mut self, place: Place<'c>) -> u32 {
        let next = self.tables[Table::Attrs as usize].len() as u32;
        let id = *self.place_ids.entry(place).or_insert(next);
        if id == next {
            self.new_entry(Table::Attrs);
            self.pending.push_back((id, Pending::Place(place)));
        }
        id
    }

    #[inline]
    pub(super) fn entity(&mut self, entity: Entity<'c>, flag: Option<bool>) -> &mut Self {
        let id = self.id(entity);
        self.index(table_of(entity), id, flag)
    }

    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type<'c>) -> &mut Self {
        self.entity(ty.into(), None)
    }

    /// Writes an attribute.
    #[inline]
    pub fn attr(&mut self, attr: Attribute<'c>) -> &mut Self {
        self.entity(attr.into(), None)
    }

    #[inline]
    pub(super) fn optional_attr(&mut self, attr: Option<Attribute<'c>>) -> &mut Self {
        match attr {
            Some(attr) => self.entity(attr.into(), Some(true)),
            None => self.varint(0),
        }
    }

    #[inline]
    pub(super) fn location(&mut self, location: Location<'c>) -> &mut Self {
        match location.as_file() {
            Some(place) => {
                let id = self.place_id(place);
                self.index(Table::Attrs, id, None)
            }
            None => self.attr(location.to_attr().into()),
        }
    }

    /// Writes every type and attribute that has been mentioned, and those that they mention.
    pub(super) fn write_entities(&mut self) -> Result {
        let has_versions = self.ctx.dialects().iter().any(|dialect| dialect.version() > 0);
        while let Some((id, pending)) = self.pending.pop_front() {
            let start = self.draft.start();
            let (entity, dialect, is_compact) = match pending {
                Pending::Place(place) => {
                    builtin::write_place(self, place);
                    (None, 0, true)
                }
                Pending::Entity(entity) => {
                    let is_compact = self.compact(entity);
                    if !is_compact {
                        self.draft.rewind(&start);
                        self.text(entity)?;
                    }
                    if !is_compact && has_versions {
                        entity.walk(|part| _ = self.dialect_of(part));
                    }
                    (Some(entity), self.dialect_of(entity), is_compact)
                }
            };
            let (span, payload) = (self.draft.since(&start), take(&mut self.payload));
            let entry =
                &mut self.tables[entity.map_or(Table::Attrs, table_of) as usize][id as usize];
            *entry = Entry { entity, payload, span, dialect, is_compact, ..*entry };
        }
        Ok(())
    }

    fn dialect_of(&mut self, entity: Entity<'c>) -> u32 {
        self.dialects.index(entity.descriptor().dialect_name())
    }

    /// Writes the compact encoding, and returns whether there is one that holds `entity`.
    fn compact(&mut self, entity: Entity<'c>) -> bool {
        let def = entity.descriptor().def();
        self.wants_text = false;
        match (&def.bytecode, entity) {
            (Some(compact), _) => (compact.write)(entity.erase(), self.varint(compact.code)),
            _ if !def.is_builtin() => return false,
            (None, Entity::Type(ty)) => builtin::write_type(self, ty),
            (None, Entity::Attribute(attr)) => builtin::write_attr(self, attr),
        }
        !self.wants_text
    }

    fn number_in_text(&mut self, attr: DistinctAttr<'c>) -> usize {
        let (number, id) = (self.distinct.index(attr), self.id(Attribute::from(attr).into()));
        self.tables[Table::Attrs as usize][id as usize].place_from_end = Some(number);
        number as usize
    }

    fn text(&mut self, entity: Entity<'c>) -> Result {
        let mut printed = print_entry(entity, [])?;
        if !printed.distinct.is_empty() {
            let numbers = printed.distinct.iter().map(|&attr| (attr, self.number_in_text(attr)));
            printed = print_entry(entity, numbers)?;
        }
        ensure!(
            !printed.text.contains(&0),
            "bytecode cannot hold a type or an attribute with a zero byte in its text"
        );
        printed.resources.into_iter().for_each(|resource| _ = self.resources.index(resource));
        self.draft.bytes.extend_from_slice(&printed.text);
        self.byte(0);
        Ok(())
    }
}

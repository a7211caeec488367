//! Reads numbers, strings, and the entries of the tables of types and attributes.

use super::fields::{compact_defs, fit, narrow, utf8};
use super::format::{Extent, PADDING, check_depth, max_expansion, section};
use super::{CompactDef, Encode, builtin};
use crate::builtin::{DistinctAttr, Location, LocationAttr, Resource, StringAttr};
use crate::context::{DialectRef, Entity};
use crate::storage::Erased;
use crate::text::{ResourceNames, Source, parse_entry};
use crate::{Attribute, Context, Error, Result, Type, bail, ensure};
use hashbrown::HashMap;
use std::mem::replace;

/// A dialect that a file mentions.
pub(super) struct FileDialect<'b, 'c> {
    pub(super) name: &'b str,
    pub(super) loaded: Option<DialectRef<'c>>,
    /// The version that wrote the file.
    pub(super) version: u64,
    /// Whether MLIR has written it without knowing it, as far as the file tells. Its text is then
    /// that of the source, in which the numbers of distinct attributes hold for the whole file.
    pub(super) is_verbatim: bool,
    /// For attributes and for types, once one has been met.
    pub(super) encodings: [Option<Vec<&'static CompactDef>>; 2],
}

/// A type or an attribute, which is decoded when it is first used.
#[derive(Clone, Copy)]
pub(super) struct Entry<'b, 'c> {
    bytes: &'b [u8],
    value: Option<Erased<'c>>,
    dialect: u32,
    extent: Extent,
    is_compact: bool,
    is_open: bool,
}

impl<'b> Entry<'b, '_> {
    pub(super) fn new(bytes: &'b [u8], dialect: u32, is_compact: bool) -> Self {
        Self { bytes, value: None, dialect, extent: Extent::default(), is_compact, is_open: false }
    }
}

/// Reads the fields of a type or an attribute. Every method checks what it reads.
pub struct Decoder<'b, 'c: 'b> {
    ctx: &'c Context,
    file: &'b [u8],
    /// What is left of the part being read. After an error, it starts where that was found.
    pub(super) rest: &'b [u8],
    pub(super) version: u64,
    /// Whether the file's producer is [ours](super::format::PRODUCER).
    pub(super) is_own: bool,
    pub(super) strings: Vec<(&'b [u8], Option<StringAttr<'c>>)>,
    /// How many more bytes of what the file shares may be copied.
    copy_budget: u64,
    pub(super) dialects: Vec<FileDialect<'b, 'c>>,
    /// The attributes, and the types.
    pub(super) entries: [Vec<Entry<'b, 'c>>; 2],
    pub(super) resources: Vec<Resource<'c>>,
    pub(super) resource_names: ResourceNames<'b, 'c>,
    /// The distinct attributes in verbatim text, by their numbers.
    verbatim_distinct: HashMap<u64, DistinctAttr<'c>>,
    depth: usize,
    /// That of the parts that the open entry has so far.
    extent: Extent,
}

#[cold]
fn too_short() -> Error {
    Error::new("the data ends too early: the file is cut short or damaged")
}

#[cold]
fn missing(noun: &str, index: u64, len: usize) -> Error {
    Error::new(format_args!("there is no {noun} {index} among {len}"))
}

/// The item that an index in the file stands for.
#[inline]
pub(super) fn item<'t, T>(table: &'t mut [T], index: u64, noun: &str) -> Result<&'t mut T> {
    let len = table.len();
    let found = usize::try_from(index).ok().and_then(|index| table.get_mut(index));
    found.ok_or_else(|| missing(noun, index, len))
}

impl<'b, 'c> Decoder<'b, 'c> {
    pub(super) fn new(ctx: &'c Context, file: &'b [u8]) -> Self {
        Self {
            ctx,
            file,
            rest: file,
            version: 0,
            is_own: false,
            strings: Vec::new(),
            copy_budget: max_expansion(file.len()),
            dialects: Vec::new(),
            entries: Default::default(),
            resources: Vec::new(),
            resource_names: ResourceNames::default(),
            verbatim_distinct: HashMap::new(),
            depth: 0,
            extent: Extent::default(),
        }
    }

    /// The context that things are made in.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.ctx
    }

    fn offset(&self) -> usize {
        self.rest.as_ptr().addr() - self.file.as_ptr().addr()
    }

    /// Says where an error that has just been returned was found.
    pub(super) fn locate(&self, error: Error) -> Error {
        error.prefixed(format_args!("at byte {} of the bytecode: ", self.offset()))
    }

    /// Runs `read` on another part of the file, all of which it must take.
    #[inline]
    pub(super) fn within<T>(
        &mut self,
        part: &'b [u8],
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = replace(&mut self.rest, part);
        let value = read(self)?;
        self.leave(outer).map(|()| value)
    }

    /// Goes on at `outer`, once the part being read has ended.
    #[inline]
    pub(super) fn leave(&mut self, outer: &'b [u8]) -> Result {
        ensure!(self.rest.is_empty(), "this part has more data than its definition reads");
        self.rest = outer;
        Ok(())
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or_else(too_short)
    }

    #[inline]
    pub(super) fn bytes(&mut self, len: u64) -> Result<&'b [u8]> {
        usize::try_from(len).ok().and_then(|len| self.rest.split_off(..len)).ok_or_else(too_short)
    }

    /// Reads an unsigned number.
    #[inline]
    pub fn varint(&mut self) -> Result<u64> {
        if let Some(&word) = self.rest.first_chunk()
            && word[0] != 0
        {
            let (word, len) = (u64::from_le_bytes(word), word[0].trailing_zeros() + 1);
            self.rest = &self.rest[len as usize..];
            return Ok(word << (64 - 8 * len) >> (64 - 7 * len));
        }
        match self.byte()? {
            first if first & 1 == 1 => Ok(u64::from(first >> 1)),
            first => self.varint_after(first),
        }
    }

    fn varint_after(&mut self, first: u8) -> Result<u64> {
        let more = first.trailing_zeros();
        let bytes = self.bytes(more.into())?;
        let high = bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (more + 1) })
    }

    /// Reads a signed number.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// Reads a number that has a flag in its lowest bit.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.varint().map(|both| (both >> 1, both & 1 == 1))
    }

    /// Reads a truth value.
    #[inline]
    pub fn boolean(&mut self) -> Result<bool> {
        let byte = self.byte()?;
        ensure!(byte <= 1, "a truth value is 0 or 1, not {byte}");
        Ok(byte == 1)
    }

    /// Checks a number of items that follow, each of which takes a byte at least.
    #[inline]
    pub(super) fn plausible(&self, count: u64) -> Result<usize> {
        if count <= self.rest.len() as u64 { Ok(count as usize) } else { Err(too_short()) }
    }

    #[inline]
    pub(super) fn count(&mut self) -> Result<usize> {
        let count = self.varint()?;
        self.plausible(count)
    }

    /// Reads any value that has an encoding.
    #[inline]
    pub fn read<T: Encode<'c, Family>, Family>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads a length and that many items.
    pub fn list<T: Encode<'c, Family>, Family>(&mut self) -> Result<Vec<T>> {
        let count = self.count()?;
        self.repeat(count, T::read)
    }

    pub(super) fn repeat<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// Reads a truth value and, if that is true, what `read` reads.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.boolean()?.then(|| read(self)).transpose()
    }

    /// Reads a length and that many bytes, without copying them.
    pub fn blob(&mut self) -> Result<&'b [u8]> {
        let len = self.varint()?;
        self.bytes(len)
    }

    /// Passes the padding up to the next multiple of `alignment` in the file.
    pub(super) fn align(&mut self, alignment: u64) -> Result<u32> {
        ensure!(alignment.is_power_of_two(), "an alignment is a power of two, not {alignment}");
        let padding = self.bytes((self.offset() as u64).wrapping_neg() & (alignment - 1))?;
        ensure!(padding.iter().all(|&byte| byte == PADDING), "the padding is damaged");
        fit(alignment)
    }

    /// Reads a section's id and contents.
    pub(super) fn section(&mut self) -> Result<(u8, &'b [u8])> {
        let (id, len) = (self.byte()?, self.varint()?);
        if id & section::IS_ALIGNED != 0 {
            let alignment = self.varint()?;
            self.align(alignment)?;
        }
        Ok((id & !section::IS_ALIGNED, self.bytes(len)?))
    }

    pub(super) fn expect_section(&mut self, expected: u8) -> Result<&'b [u8]> {
        let (id, contents) = self.section()?;
        ensure!(id == expected, "expected section {expected}, found section {id}");
        Ok(contents)
    }

    pub(super) fn string_at(&mut self, index: u64) -> Result<&'b [u8]> {
        let text = item(&mut self.strings, index, "string")?.0;
        self.extent.add(Extent { bytes: text.len() as u64, levels: 0 });
        self.charge(text.len()).map(|()| text)
    }

    /// Counts a use of something shared that may be copied.
    pub(super) fn charge(&mut self, len: usize) -> Result {
        let Some(left) = self.copy_budget.checked_sub(len as u64) else {
            bail!("the file repeats its parts more often than its size allows")
        };
        self.copy_budget = left;
        Ok(())
    }

    /// Reads a string of the file's table.
    pub fn string(&mut self) -> Result<&'b [u8]> {
        let index = self.varint()?;
        self.string_at(index)
    }

    /// Reads a string of the file's table into the context.
    pub fn string_attr(&mut self) -> Result<StringAttr<'c>> {
        let (ctx, index) = (self.ctx, self.varint()?);
        let (text, attr) = item(&mut self.strings, index, "string")?;
        self.extent.add(Extent { bytes: text.len() as u64, levels: 0 });
        Ok(*attr.get_or_insert_with(|| StringAttr::from_bytes(ctx, text)))
    }

    pub(super) fn resource(&mut self) -> Result<Resource<'c>> {
        let index = self.varint()?;
        item(&mut self.resources, index, "resource").copied()
    }

    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type<'c>> {
        let index = self.varint()?;
        self.type_at(index)
    }

    #[inline]
    pub(super) fn type_at(&mut self, index: u64) -> Result<Type<'c>> {
        self.entity(true, index).map(Type)
    }

    /// Reads an attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attribute<'c>> {
        let index = self.varint()?;
        self.attr_at(index)
    }

    #[inline]
    pub(super) fn attr_at(&mut self, index: u64) -> Result<Attribute<'c>> {
        self.entity(false, index).map(Attribute)
    }

    #[inline]
    pub(super) fn optional_attr(&mut self) -> Result<Option<Attribute<'c>>> {
        let (index, is_present) = self.flagged()?;
        is_present.then(|| self.attr_at(index)).transpose()
    }

    /// The fields of the attribute at `index`, if it is the builtin one with this code.
    #[inline]
    fn builtin_fields(&self, index: u64, code: u64) -> Option<&'b [u8]> {
        let entry = self.entries[0].get(usize::try_from(index).ok()?)?;
        let fields = entry.bytes.strip_prefix(&[(code << 1 | 1) as u8])?;
        (entry.is_compact && self.dialects[entry.dialect as usize].name == "builtin")
            .then_some(fields)
    }

    /// Most ops have a place in a file of their own, which needs no attribute.
    #[inline]
    pub(super) fn location(&mut self) -> Result<Location<'c>> {
        let index = self.varint()?;
        match self.builtin_fields(index, builtin::attr::PLACE) {
            Some(fields) => self.within(fields, builtin::read_place),
            None => narrow::<LocationAttr<'c>>(self.attr_at(index)?).map(Into::into),
        }
    }

    #[inline]
    fn entity(&mut self, is_type: bool, index: u64) -> Result<Erased<'c>> {
        let noun = if is_type { "type" } else { "attribute" };
        let entry = item(&mut self.entries[usize::from(is_type)], index, noun)?;
        match entry.value {
            Some(value) => {
                self.extent.add(entry.extent);
                Ok(value)
            }
            None => self.load(is_type, index as usize),
        }
    }

    #[inline(never)]
    fn load(&mut self, is_type: bool, index: usize) -> Result<Erased<'c>> {
        let table = usize::from(is_type);
        let entry = self.entries[table][index];
        ensure!(!entry.is_open, "a type or an attribute contains itself");
        check_depth(self.depth + 1)?;

        self.entries[table][index].is_open = true;
        self.depth += 1;
        let own = Extent { bytes: entry.bytes.len() as u64, levels: 0 };
        let siblings = replace(&mut self.extent, own);
        let value = crate::stack::recurse(|| {
            self.within(entry.bytes, |decoder| match entry.is_compact {
                true => decoder.compact(is_type, entry.dialect as usize),
                false => decoder.text(is_type, entry.dialect as usize),
            })
        });
        let parts = replace(&mut self.extent, siblings);
        self.depth -= 1;
        self.entries[table][index].is_open = false;

        let value = value?;
        let entity: Entity<'c> = if is_type { Type(value).into() } else { Attribute(value).into() };
        let extent = parts.around(entity, self.file.len())?;
        self.extent.add(extent);
        self.entries[table][index] = Entry { value: Some(value), extent, ..entry };
        Ok(value)
    }

    fn compact(&mut self, is_type: bool, dialect: usize) -> Result<Erased<'c>> {
        let (code, noun) = (self.varint(), if is_type { "a type" } else { "an attribute" });
        let FileDialect { name, loaded, encodings, .. } = &mut self.dialects[dialect];
        let name = *name;
        let unreadable = |remedy: &str| {
            Error::new(format_args!(
                "{noun} has an encoding that only the dialect `{}` can read, and {remedy}, or \
                 have the tool that wrote the file print it as text",
                name.escape_debug()
            ))
        };
        let loaded = loaded.ok_or_else(|| unreadable("that is not loaded: load it"))?;
        let (code, encodings) = match &mut encodings[usize::from(is_type)] {
            Some(known) => (code?, known),
            unknown => (code?, unknown.insert(compact_defs(loaded, is_type)?)),
        };
        match encodings.iter().find(|def| def.code == code) {
            Some(&def) => (def.read)(self),
            None if name == "builtin" && is_type => builtin::read_type(self, code).map(Type::erase),
            None if name == "builtin" => builtin::read_attr(self, code).map(Attribute::erase),
            None => Err(unreadable(&format!("the one here has no code {code}: load one that has"))),
        }
    }

    fn text(&mut self, is_type: bool, dialect: usize) -> Result<Erased<'c>> {
        let Some(bytes) = self.rest.strip_suffix(&[0]) else { return Err(too_short()) };
        let text = match str::from_utf8(bytes) {
            Ok(text) => text,
            Err(_) => utf8(StringAttr::get(self.ctx, &Source::decode("", bytes.into())?).bytes())?,
        };
        let mut own = self.distinct_attrs_in(text)?;
        let is_verbatim = self.dialects[dialect].is_verbatim;
        let distinct = if is_verbatim { &mut self.verbatim_distinct } else { &mut own };
        let parsed = parse_entry(self.ctx, text, is_type, distinct, &mut self.resource_names);
        let entity = parsed.map_err(|error| {
            let shown: String = text.chars().take(80).flat_map(char::escape_debug).collect();
            Error::new(format_args!("cannot read `{shown}`: {}", error.message()))
        })?;
        self.bytes(self.rest.len() as u64).map(|_| entity.erase())
    }

    /// Only our files say which these are: MLIR numbers them anew in each text that it prints.
    fn distinct_attrs_in(&mut self, text: &str) -> Result<HashMap<u64, DistinctAttr<'c>>> {
        let mut found = HashMap::new();
        for after in text.split("distinct[").skip(1) {
            if self.is_own
                && let Some(number) = after.split_once(']').and_then(|it| it.0.parse().ok())
                && let Some(index) = (self.entries[0].len() as u64).saturating_sub(1).checked_sub(number)
                && self.builtin_fields(index, builtin::attr::DISTINCT).is_some()
                // A string can look like one.
                && !self.entries[0][index as usize].is_open
            {
                found.insert(number, narrow(self.attr_at(index)?)?);
            }
        }
        Ok(found)
    }
}

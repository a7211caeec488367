//! Opens a file: its header, and the tables that its ops refer to.

use super::decoder::{Entry, FileDialect, item};
use super::fields::{fit, narrow, utf8};
use super::format::{MAGIC, PRODUCER, VERSION, is_bytecode, is_mlir_dialect, section, since};
use super::properties::Layout;
use super::{Decoder, resources};
use crate::builtin::{Builtin, DictionaryAttr, ExternalGroup};
use crate::op::OpName;
use crate::{Context, Error, Result, bail, ensure};
use hashbrown::HashSet;

/// An entry of the table of op names.
pub(super) struct OpKind<'c> {
    pub(super) name: OpName<'c>,
    pub(super) was_registered: bool,
    pub(super) layout: Layout<'c>,
    /// The entries of its dictionary that were properties where the op was unregistered.
    pub(super) noted: Option<DictionaryAttr<'c>>,
}

#[derive(Default)]
pub(super) struct Contents<'b, 'c> {
    pub(super) kinds: Vec<OpKind<'c>>,
    pub(super) properties: Vec<&'b [u8]>,
    pub(super) external: Vec<ExternalGroup>,
    pub(super) ops: &'b [u8],
}

pub(super) fn open<'b, 'c>(
    ctx: &'c Context,
    bytes: &'b [u8],
) -> Result<(Decoder<'b, 'c>, Contents<'b, 'c>)> {
    ensure!(
        is_bytecode(bytes),
        "the input is not MLIR bytecode: it does not start with `ML\\xEFR`"
    );
    ctx.load::<Builtin>();
    let mut decoder = Decoder::new(ctx, bytes);
    let contents = read_tables(&mut decoder).map_err(|error| decoder.locate(error))?;
    Ok((decoder, contents))
}

fn read_tables<'b, 'c>(d: &mut Decoder<'b, 'c>) -> Result<Contents<'b, 'c>> {
    let sections = read_header(d)?;
    let required = |id: u8| {
        let missing = format_args!("section {id} is missing: the file is cut short or damaged");
        sections[usize::from(id)].ok_or_else(|| Error::new(missing))
    };
    let mut contents = Contents { ops: required(section::IR)?, ..Contents::default() };

    d.within(required(section::STRINGS)?, read_strings)?;
    contents.kinds = d.within(required(section::DIALECTS)?, |d| {
        read_dialects(d)?;
        read_op_names(d)
    })?;
    let entities = required(section::ENTITIES)?;
    d.within(required(section::ENTITY_SIZES)?, |d| read_entity_sizes(d, entities))?;
    if d.version >= since::PROPERTIES {
        contents.properties = d.within(required(section::PROPERTIES)?, |d| {
            let count = if d.rest.is_empty() { 0 } else { d.count()? };
            d.repeat(count, Decoder::blob)
        })?;
    }
    if required(section::RESOURCES).or(required(section::RESOURCE_SIZES)).is_ok() {
        let values = required(section::RESOURCES)?;
        contents.external =
            d.within(required(section::RESOURCE_SIZES)?, |d| resources::read(d, values))?;
    }
    if d.is_own {
        let notes: DictionaryAttr<'c> = narrow(d.attr_at(0)?)?;
        for kind in &mut contents.kinds {
            kind.noted = notes.lookup(kind.name.as_str()).map(narrow).transpose()?;
        }
    }
    Ok(contents)
}

/// Returns the sections by their ids.
fn read_header<'b>(d: &mut Decoder<'b, '_>) -> Result<[Option<&'b [u8]>; section::COUNT]> {
    d.bytes(MAGIC.len() as u64)?;
    d.version = d.varint()?;
    ensure!(
        d.version <= VERSION,
        "the file has version {} of the format, and the newest that can be read is {VERSION}",
        d.version
    );
    let producer_len = memchr::memchr(0, d.rest).unwrap_or(d.rest.len());
    d.is_own = d.bytes(producer_len as u64)? == PRODUCER;
    d.byte()?;

    let mut sections = [None; section::COUNT];
    while !d.rest.is_empty() {
        let (id, contents) = d.section()?;
        let earlier = item(&mut sections, id.into(), "section")?.replace(contents);
        ensure!(earlier.is_none(), "section {id} occurs twice");
    }
    Ok(sections)
}

/// The sizes come first, from the last string's. Each counts a zero byte at the end.
fn read_strings(d: &mut Decoder<'_, '_>) -> Result {
    for size in d.list::<u64, _>()?.into_iter().rev() {
        let Some(text) = d.bytes(size)?.strip_suffix(&[0]) else { bail!("a string has no end") };
        d.strings.push((text, None));
    }
    Ok(())
}

fn read_dialects(d: &mut Decoder<'_, '_>) -> Result {
    let mut seen = HashSet::new();
    for _ in 0..d.count()? {
        let (index, has_version) = match d.version >= since::DIALECT_VERSIONS {
            true => d.flagged()?,
            false => (d.varint()?, false),
        };
        let name = utf8(d.string_at(index)?)?;
        let (loaded, shown) = (d.context().dialect(name), name.escape_debug());
        ensure!(seen.insert(name), "the dialect `{shown}` is listed twice");
        let mut version = 0;
        if has_version {
            let Some(current) = loaded.map(|dialect| dialect.version()) else {
                bail!(
                    "the file has a version of the dialect `{shown}`, which is not loaded: load \
                     it, or have the tool that wrote the file print it as text"
                )
            };
            let contents = d.expect_section(section::DIALECT_VERSION)?;
            version = d.within(contents, Decoder::varint)?;
            ensure!(
                version <= current,
                "the file needs version {version} of the dialect `{shown}`, and the one here is \
                 version {current}: read it with a newer tool"
            );
        }
        let is_verbatim = !d.is_own && loaded.is_none() && !is_mlir_dialect(name);
        d.dialects.push(FileDialect {
            name,
            loaded,
            version,
            is_verbatim,
            encodings: [None, None],
        });
    }
    Ok(())
}

/// Reads the head of a run of entries: their dialect, and how many they are.
fn read_group(d: &mut Decoder<'_, '_>) -> Result<(usize, usize)> {
    let dialect = d.varint()?;
    item(&mut d.dialects, dialect, "dialect")?;
    Ok((dialect as usize, d.count()?))
}

fn read_op_names<'c>(d: &mut Decoder<'_, 'c>) -> Result<Vec<OpKind<'c>>> {
    if d.version >= since::OP_NAME_COUNT {
        d.count()?;
    }
    let mut kinds = Vec::new();
    while !d.rest.is_empty() {
        let (dialect, count) = read_group(d)?;
        for _ in 0..count {
            let (index, was_registered) = match d.version >= since::PROPERTIES {
                true => d.flagged()?,
                false => (d.varint()?, false),
            };
            d.dialects[dialect].is_verbatim &= !was_registered;
            let dialect = d.dialects[dialect].name;
            d.charge(dialect.len())?;
            let text = match utf8(d.string_at(index)?)? {
                "" => dialect.into(),
                mnemonic => format!("{dialect}.{mnemonic}"),
            };
            ensure!(!text.is_empty() && !text.contains('\0'), "{text:?} cannot name an op");
            let name = OpName::get(d.context(), &text);
            let layout = Layout::of(name, d.version);
            kinds.push(OpKind { name, was_registered, layout, noted: None });
        }
    }
    Ok(kinds)
}

fn read_entity_sizes<'b>(d: &mut Decoder<'b, '_>, mut data: &'b [u8]) -> Result {
    for (table, total) in [d.count()?, d.count()?].into_iter().enumerate() {
        let mut entries = Vec::with_capacity(total);
        while entries.len() < total {
            let (dialect, count) = read_group(d)?;
            ensure!(count <= total - entries.len(), "a table has more entries than it says");
            for _ in 0..count {
                let (size, is_compact) = d.flagged()?;
                let Some(bytes) = data.split_off(..fit(size)?) else {
                    bail!("a type or an attribute is cut short")
                };
                entries.push(Entry::new(bytes, fit(dialect)?, is_compact));
            }
        }
        d.entries[table] = entries;
    }
    Ok(())
}

//! The two sections of resources: their names and sizes, and their contents.

use super::decoder::item;
use super::fields::utf8;
use super::format::section;
use super::{Bytecode, Decoder, Encoder};
use crate::builtin::{Blob, ExternalGroup, ExternalValue, Resource};
use crate::text::is_bare_identifier;
use crate::{Result, bail, ensure};
use std::borrow::Cow;

const BLOB: u8 = 0;
const BOOL: u8 = 1;
const STRING: u8 = 2;

/// A blob is padded to its alignment, so a larger one would make a huge file of a few bytes.
const MAX_ALIGNMENT: u32 = 16 << 20;

/// Declares the builtin dialect's resources, and returns the external ones.
pub(super) fn read<'b>(
    d: &mut Decoder<'b, '_>,
    mut contents: &'b [u8],
) -> Result<Vec<ExternalGroup>> {
    let mut next = |d: &mut Decoder<'b, '_>| -> Result<_> {
        let (key, size, kind) = (d.string()?, d.read()?, d.byte()?);
        let Some(bytes) = contents.split_off(..size) else { bail!("a resource is cut short") };
        Ok((key, kind, bytes))
    };

    let count = d.count()?;
    let external = d.repeat(count, |d| {
        let (name, count) = (utf8(d.string()?)?, d.count()?);
        ensure!(is_bare_identifier(name), "{name:?} cannot name a group of resources");
        let entries = d.repeat(count, |d| {
            let (key, kind, bytes) = next(d)?;
            let value = d.within(bytes, |d| match kind {
                BLOB => read_blob(d).map(|it| ExternalValue::Blob(it.alignment, it.data.into())),
                BOOL => d.boolean().map(ExternalValue::Bool),
                STRING => d.string().map(|text| ExternalValue::String(text.into())),
                _ => bail!("no kind of resource has the code {kind}"),
            })?;
            Ok((key.into(), value))
        })?;
        Ok(ExternalGroup { name: name.into(), entries })
    })?;

    while !d.rest.is_empty() {
        let index = d.varint()?;
        let dialect = item(&mut d.dialects, index, "dialect")?.name;
        for _ in 0..d.count()? {
            ensure!(
                dialect == "builtin",
                "the dialect `{}` has resources, and only the builtin dialect can have them here",
                dialect.escape_debug()
            );
            let (key, kind, bytes) = next(d)?;
            let resource = Resource::declare(d.context(), key);
            if !bytes.is_empty() {
                ensure!(kind == BLOB, "a builtin resource is a blob");
                resource.set_blob(d.within(bytes, read_blob)?)?;
            }
            d.resources.push(resource);
            d.resource_names.insert(key.into(), resource);
        }
    }
    Ok(external)
}

fn read_blob<'b>(d: &mut Decoder<'b, '_>) -> Result<Blob<'b>> {
    let (alignment, size) = (d.varint()?, d.varint()?);
    Ok(Blob { alignment: d.align(alignment)?, data: d.bytes(size)? })
}

#[derive(Default)]
struct Sections<'c> {
    sizes: Bytecode<'c>,
    contents: Bytecode<'c>,
    /// How much of the contents has its entry.
    listed: usize,
    alignment: usize,
}

impl<'c> Sections<'c> {
    fn blob(&mut self, alignment: u32, data: Cow<'c, [u8]>) -> Result {
        ensure!(
            alignment.is_power_of_two() && alignment <= MAX_ALIGNMENT,
            "in bytecode, an alignment is a power of two up to {MAX_ALIGNMENT}, not {alignment}"
        );
        self.alignment = self.alignment.max(alignment as usize);
        self.contents.varint(alignment.into());
        self.contents.count(data.len());
        self.contents.align(alignment as usize);
        self.contents.blob(data);
        Ok(())
    }

    /// Lists what has just been written.
    fn list(&mut self, key: u64, kind: u8) {
        self.sizes.varint(key);
        self.sizes.count(self.contents.size() - self.listed);
        self.sizes.tail.push(kind);
        self.listed = self.contents.size();
    }
}

/// Adds the two sections to `file`, if there are any resources.
pub(super) fn write<'c>(e: &mut Encoder<'c>, file: &mut Bytecode<'c>) -> Result {
    let (external, mut out) = (e.context().external_resources(), Sections::default());
    if external.is_empty() && e.resources.items.is_empty() {
        return Ok(());
    }
    out.sizes.count(external.len());
    for ExternalGroup { name, entries } in external {
        ensure!(is_bare_identifier(&name), "{name:?} cannot name a group of resources");
        out.sizes.varint(e.strings.index(name.as_bytes()));
        out.sizes.count(entries.len());
        for (key, value) in entries {
            let kind = match value {
                ExternalValue::Blob(alignment, data) => {
                    out.blob(alignment, data.into())?;
                    BLOB
                }
                ExternalValue::Bool(value) => {
                    out.contents.tail.push(value.into());
                    BOOL
                }
                ExternalValue::String(text) => {
                    out.contents.varint(e.strings.index(&text));
                    STRING
                }
            };
            out.list(e.strings.index(&key), kind);
        }
    }

    out.sizes.varint(e.dialects.index("builtin").into());
    out.sizes.count(e.resources.items.len());
    for resource in &e.resources.items {
        if let Some(Blob { alignment, data }) = resource.blob() {
            out.blob(alignment, data.into())?;
        }
        out.list(e.strings.index(resource.name()), BLOB);
    }
    file.section(section::RESOURCE_SIZES, out.sizes);
    file.aligned_section(section::RESOURCES, out.contents, out.alignment);
    Ok(())
}

//! Numbers the tables, fills the holes of the draft, and lays out the sections.

use super::draft::{Hole, Span, Table, prefixed};
use super::encoder::Entry;
use super::fields::compact_defs;
use super::format::{Extent, MAGIC, PRODUCER, section, since};
use super::{Bytecode, Encoder, resources};
use crate::builtin::DictionaryAttr;
use crate::{Attribute, Result, ensure};
use std::cmp::Reverse;
use std::mem::take;

/// The length of a nested section is filled in afterwards, as a varint of this many bytes.
const LENGTH_BYTES: usize = 5;

pub(super) fn file<'c>(
    mut e: Encoder<'c>,
    ops: &Span,
    notes: DictionaryAttr<'c>,
) -> Result<Bytecode<'c>> {
    let notes = e.id(Attribute::from(notes).into());
    e.write_entities()?;
    // That makes it the first attribute.
    e.tables[Table::Attrs as usize][notes as usize].uses = u64::MAX;

    let mut file = Bytecode::default();
    file.tail.extend(MAGIC);
    file.varint(e.version);
    file.tail.extend(PRODUCER.iter().chain(&[0]));
    resources::write(&mut e, &mut file)?;

    let dialects = dialect_list(&mut e)?;
    let assembler = Assembler::new(&e);
    file.section(section::DIALECTS, assembler.with_op_names(dialects)?);
    let (sizes, entities) = assembler.entities()?;
    file.section(section::ENTITY_SIZES, sizes);
    file.section(section::ENTITIES, entities);
    let mut ir = Bytecode::default();
    assembler.fill(ops, &mut ir)?;
    file.section(section::IR, ir);
    if e.version >= since::PROPERTIES {
        file.section(section::PROPERTIES, assembler.properties()?);
    }

    let mut strings = Bytecode::default();
    strings.count(e.strings.sizes.len());
    e.strings.sizes.iter().rev().for_each(|&size| strings.count(size));
    strings.blob(take(&mut e.strings.data));
    file.section(section::STRINGS, strings);
    Extents::check(&e, file.size()).map(|()| file)
}

/// Measures the types and attributes, to refuse what the reader would refuse.
struct Extents<'e, 'c> {
    e: &'e Encoder<'c>,
    /// By table and id.
    known: [Vec<Option<Extent>>; 4],
    file_size: usize,
}

impl<'e, 'c> Extents<'e, 'c> {
    fn check(e: &'e Encoder<'c>, file_size: usize) -> Result {
        let known = e.tables.each_ref().map(|entries| vec![None; entries.len()]);
        let mut extents = Self { e, known, file_size };
        [Table::Attrs, Table::Types].into_iter().try_for_each(|table| {
            (0..e.tables[table as usize].len()).try_for_each(|id| extents.of(table, id).map(drop))
        })
    }

    #[inline]
    fn of(&mut self, table: Table, id: usize) -> Result<Extent> {
        let known = self.known[table as usize][id];
        known.map_or_else(|| crate::stack::recurse(|| self.measure(table, id)), Ok)
    }

    fn measure(&mut self, table: Table, id: usize) -> Result<Extent> {
        /// No index takes more.
        const INDEX_BYTES: usize = 5;
        let Entry { entity, payload, span, .. } = &self.e.tables[table as usize][id];
        let own = span.bytes.len() + span.holes.len() * INDEX_BYTES;
        let mut extent = Extent { bytes: own as u64 + payload, levels: 0 };
        for &(_, hole) in &self.e.draft.holes[span.holes.clone()] {
            if let Hole::Index(table, id) | Hole::Flagged(table, id, _) = hole {
                extent.add(self.of(table, id as usize)?);
            }
        }
        let extent = match *entity {
            Some(entity) => extent.around(entity, self.file_size)?,
            None => Extent { bytes: extent.bytes.min(1024), levels: extent.levels + 1 },
        };
        Ok(*self.known[table as usize][id].insert(extent))
    }
}

fn dialect_list<'c>(e: &mut Encoder<'c>) -> Result<Bytecode<'c>> {
    let (ctx, mut out) = (e.context(), Bytecode::default());
    out.count(e.dialects.items.len());
    for &name in &e.dialects.items {
        let (index, dialect) = (e.strings.index(name.as_bytes()), ctx.dialect(name));
        if let Some(dialect) = dialect {
            compact_defs(dialect, true).and(compact_defs(dialect, false))?;
        }
        let version = dialect.map_or(0, |dialect| dialect.version());
        if e.version < since::DIALECT_VERSIONS {
            ensure!(version == 0, "bytecode of version 0 cannot hold the version of `{name}`");
            out.varint(index);
            continue;
        }
        out.varint(index << 1 | u64::from(version > 0));
        if version > 0 {
            let mut contents = Bytecode::default();
            contents.varint(version);
            out.section(section::DIALECT_VERSION, contents);
        }
    }
    Ok(out)
}

/// The ids of a table's entries in the order of the file: those used most get the shortest indices.
/// Among indices of one length the entries go by dialect, since each run of a dialect has a head.
fn rank(entries: &[Entry<'_>]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..entries.len() as u32).collect();
    order.sort_by_key(|&id| Reverse(entries[id as usize].uses));
    let mut start = 0;
    // An index with a flag grows a bit earlier.
    for end in [1 << 6, 1 << 7, 1 << 13, 1 << 14, 1 << 20, 1 << 21, usize::MAX] {
        let end = end.min(order.len());
        order[start..end].sort_by_key(|&id| entries[id as usize].dialect);
        start = end;
    }
    order.sort_by_key(|&id| entries[id as usize].place_from_end.map(Reverse));
    order
}

struct Assembler<'e, 'c> {
    e: &'e Encoder<'c>,
    /// By table, the id at each index.
    orders: [Vec<u32>; 4],
    /// By table, the index of each id.
    indices: [Vec<u32>; 4],
}

impl<'e, 'c> Assembler<'e, 'c> {
    fn new(e: &'e Encoder<'c>) -> Self {
        let orders = e.tables.each_ref().map(|entries| rank(entries));
        let indices = orders.each_ref().map(|order| {
            let mut indices = vec![0; order.len()];
            order.iter().zip(0..).for_each(|(&id, index)| indices[id as usize] = index);
            indices
        });
        Self { e, orders, indices }
    }

    #[inline]
    fn index(&self, table: Table, id: u32) -> u64 {
        self.indices[table as usize][id as usize].into()
    }

    fn fill(&self, span: &Span, out: &mut Bytecode<'c>) -> Result {
        let (draft, mut copied, mut open_sections) = (&self.e.draft, span.bytes.start, Vec::new());
        for &(offset, hole) in &draft.holes[span.holes.clone()] {
            out.tail.extend_from_slice(&draft.bytes[copied..offset]);
            copied = offset;
            match hole {
                Hole::Index(table, id) => out.varint(self.index(table, id)),
                Hole::Flagged(table, id, flag) => {
                    out.varint(self.index(table, id) << 1 | u64::from(flag));
                }
                Hole::Blob(id) => out.blob(self.e.blobs[id as usize]),
                // Ops hold no blobs, so their sections lie in the tail.
                Hole::SectionLength => {
                    out.tail.extend([0; LENGTH_BYTES]);
                    open_sections.push(out.tail.len());
                }
                Hole::SectionEnd => {
                    let start = open_sections.pop().expect("a section ends after it starts");
                    let length = (out.tail.len() - start) as u64;
                    ensure!(length >> (7 * LENGTH_BYTES) == 0, "an op takes more than 32 GiB");
                    out.tail[start - LENGTH_BYTES..start]
                        .copy_from_slice(&prefixed(length, LENGTH_BYTES)[..LENGTH_BYTES]);
                }
            }
        }
        out.tail.extend_from_slice(&draft.bytes[copied..span.bytes.end]);
        Ok(())
    }

    /// Writes a table in runs of one dialect, each with its head.
    fn groups(
        &self,
        table: Table,
        out: &mut Bytecode<'c>,
        mut write: impl FnMut(&Entry<'c>, &mut Bytecode<'c>) -> Result,
    ) -> Result {
        let entry = |id: &u32| &self.e.tables[table as usize][*id as usize];
        for run in self.orders[table as usize].chunk_by(|a, b| entry(a).dialect == entry(b).dialect)
        {
            out.varint(entry(&run[0]).dialect.into());
            out.count(run.len());
            run.iter().try_for_each(|id| write(entry(id), out))?;
        }
        Ok(())
    }

    fn with_op_names(&self, mut out: Bytecode<'c>) -> Result<Bytecode<'c>> {
        if self.e.version >= since::OP_NAME_COUNT {
            out.count(self.orders[Table::OpNames as usize].len());
        }
        self.groups(Table::OpNames, &mut out, |entry, out| self.fill(&entry.span, out))?;
        Ok(out)
    }

    /// The sizes of the attributes and types, and their contents.
    fn entities(&self) -> Result<(Bytecode<'c>, Bytecode<'c>)> {
        let (mut sizes, mut contents) = (Bytecode::default(), Bytecode::default());
        let tables = [Table::Attrs, Table::Types];
        tables.iter().for_each(|&table| sizes.count(self.orders[table as usize].len()));
        for table in tables {
            self.groups(table, &mut sizes, |entry, sizes| {
                let start = contents.size();
                self.fill(&entry.span, &mut contents)?;
                sizes.count((contents.size() - start) << 1 | usize::from(entry.is_compact));
                Ok(())
            })?;
        }
        Ok((sizes, contents))
    }

    fn properties(&self) -> Result<Bytecode<'c>> {
        let (mut out, mut one) = (Bytecode::default(), Bytecode::default());
        let table = Table::Properties as usize;
        out.count(self.orders[table].len());
        for &id in &self.orders[table] {
            self.fill(&self.e.tables[table][id as usize].span, &mut one)?;
            out.count(one.size());
            out.tail.append(&mut one.tail);
        }
        Ok(out)
    }
}

//! An op's inherent attributes: by position as ODS lays them out, or by name in its dictionary.

use super::format::{is_mlir_dialect, since};
use super::{Decoder, Encoder};
use crate::builtin::{DenseI32ArrayAttr, DictionaryAttr, IntegerAttr, NamedAttribute};
use crate::op::{OPERAND_SEGMENTS, OpName, RESULT_SEGMENTS};
use crate::{Attribute, Error, Result, bail, ensure};
use smallvec::{SmallVec, smallvec};

/// What the attributes of segment sizes were called when the format was fixed.
const OLD_NAMES: [(&str, &str); 2] =
    [(OPERAND_SEGMENTS, "operand_segment_sizes"), (RESULT_SEGMENTS, "result_segment_sizes")];

pub(super) type Slots<'c> = SmallVec<[Option<Attribute<'c>>; 24]>;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Required,
    Optional,
    /// An integer, in place.
    Native,
    /// The sizes of this many segments, in place.
    Segments(usize),
}

/// The slots of an op in the order of the file, and how each is written.
pub(super) struct Layout<'c> {
    name: OpName<'c>,
    parts: Vec<(usize, Form)>,
}

impl<'c> Layout<'c> {
    /// Attributes come first, sorted by name, and then what is written in place. An unregistered
    /// op has one attribute.
    pub(super) fn of(name: OpName<'c>, version: u64) -> Self {
        let Some(def) = name.def() else { return Self { name, parts: vec![(0, Form::Required)] } };
        let segments =
            [(def.operand_segments, def.operands.len()), (def.result_segments, def.results.len())];
        let parts = def.properties.iter().enumerate().map(|(slot, field)| {
            let which = segments.iter().position(|it| it.0.map(usize::from) == Some(slot));
            let (order, form) = match which {
                Some(which) if version >= since::INLINE_SEGMENTS => {
                    ((2 + which, ""), Form::Segments(segments[which].1))
                }
                Some(which) => ((0, OLD_NAMES[which].1), Form::Required),
                None if field.is_native => ((1, ""), Form::Native),
                None if field.optional || field.default.is_some() => {
                    ((0, field.name), Form::Optional)
                }
                None => ((0, field.name), Form::Required),
            };
            (order, (slot, form))
        });
        let mut parts: Vec<_> = parts.collect();
        parts.sort_by_key(|part| part.0);
        Self { name, parts: parts.into_iter().map(|part| part.1).collect() }
    }

    /// The slots that ODS keeps out of an op's attributes.
    pub(super) fn native_slots(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().filter(|part| part.1 == Form::Native).map(|part| part.0)
    }

    #[cold]
    fn unfit(&self, slot: usize) -> Error {
        let field = self.name.property_names()[slot];
        Error::new(format_args!("the property {field} of '{}' is missing or malformed", self.name))
    }

    pub(super) fn read(&self, d: &mut Decoder<'_, 'c>, slots: &mut Slots<'c>) -> Result {
        slots.resize(self.parts.len(), None);
        for &(slot, form) in &self.parts {
            slots[slot] = match form {
                Form::Required => Some(d.attr()?),
                Form::Optional => d.optional_attr()?,
                Form::Native => {
                    let default = self.name.default_of(slot).and_then(Attribute::dyn_cast);
                    let default: IntegerAttr<'c> = default.ok_or_else(|| self.unfit(slot))?;
                    Some(match d.varint()? as i64 {
                        value if default.as_i64() == Some(value) => default.into(),
                        value => IntegerAttr::get(default.ty(), value).into(),
                    })
                }
                Form::Segments(count) => Some(read_segments(d, count)?.into()),
            };
        }
        Ok(())
    }

    pub(super) fn write(&self, e: &mut Encoder<'c>, slots: &[Option<Attribute<'c>>]) -> Result {
        for &(slot, form) in &self.parts {
            let value = slots[slot];
            let written = match form {
                Form::Required => value.map(|attr| _ = e.attr(attr)),
                Form::Optional => Some(_ = e.optional_attr(value)),
                Form::Native => {
                    let integer =
                        value.or(self.name.default_of(slot)).and_then(Attribute::dyn_cast);
                    integer.and_then(IntegerAttr::as_u64).map(|bits| _ = e.varint(bits))
                }
                Form::Segments(count) => {
                    let sizes = value.and_then(Attribute::dyn_cast).map(DenseI32ArrayAttr::values);
                    sizes.filter(|sizes| sizes.len() == count).map(|sizes| {
                        e.flagged(count as u64, false);
                        sizes.iter().for_each(|&size| _ = e.varint(size.cast_unsigned().into()));
                    })
                }
            };
            written.ok_or_else(|| self.unfit(slot))?;
        }
        Ok(())
    }
}

/// Reads the first sizes in turn, or those that are not zero with their indices.
fn read_segments<'c>(d: &mut Decoder<'_, 'c>, count: usize) -> Result<DenseI32ArrayAttr<'c>> {
    let (mut sizes, (given, is_sparse)): (SmallVec<[i32; 8]>, _) =
        (smallvec![0; count], d.flagged()?);
    let index_bits = if is_sparse && given > 0 { d.varint()? } else { 0 };
    ensure!(given <= count as u64 && index_bits <= 8, "the op has {count} segments, and no more");
    for turn in 0..given {
        let both = d.varint()?;
        let index = if is_sparse { both & ((1 << index_bits) - 1) } else { turn };
        *super::decoder::item(&mut sizes, index, "segment")? =
            super::fields::fit::<u32, _>(both >> index_bits)?.cast_signed();
    }
    Ok(DenseI32ArrayAttr::get(d.context(), &sizes))
}

fn slot_of(name: OpName<'_>, key: &[u8]) -> Option<usize> {
    name.property_slot(key).or_else(|| {
        name.property_slot(OLD_NAMES.iter().find(|it| it.1.as_bytes() == key)?.0.as_bytes())
    })
}

/// A dictionary of the file, with the op's inherent attributes taken out.
pub(super) struct Split<'c> {
    pub(super) inherent: Vec<(usize, Attribute<'c>)>,
    pub(super) discardable: Option<DictionaryAttr<'c>>,
}

impl<'c> Split<'c> {
    /// `noted` has the names that were among the properties of an op that was unregistered.
    pub(super) fn of(
        name: OpName<'c>,
        noted: Option<DictionaryAttr<'c>>,
        all: DictionaryAttr<'c>,
    ) -> Self {
        let (mut inherent, mut unknown, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let is_noted =
            |key| !name.is_registered() && noted.is_some_and(|it| it.lookup(key).is_some());
        for entry in all {
            match slot_of(name, entry.name.bytes()) {
                Some(slot) => inherent.push((slot, entry.value)),
                None if is_noted(entry.name) => unknown.push(entry),
                None => others.push(entry),
            }
        }
        let dictionary = |entries: Vec<NamedAttribute<'c>>| {
            (!entries.is_empty()).then(|| DictionaryAttr::get_sorted(name.context(), &entries))
        };
        inherent.extend(dictionary(unknown).map(|properties| (0, properties.into())));
        Self { inherent, discardable: dictionary(others) }
    }

    /// The properties of an op that is registered here, and was not where the file was written.
    pub(super) fn of_properties(name: OpName<'c>, properties: Attribute<'c>) -> Result<Self> {
        let split = Self::of(name, None, super::fields::narrow(properties)?);
        match split.discardable {
            Some(unknown) => bail!("'{name}' has no property {}", unknown.entries()[0].name),
            None => Ok(split),
        }
    }
}

/// Whether MLIR 22 may know an op that is unregistered here. It would ignore that the file says
/// so, and take the one attribute for the op's own layout.
pub(super) fn may_be_known_to_mlir(name: OpName<'_>) -> bool {
    match name.dialect() {
        Some(dialect) => dialect.passes_unknown_through(),
        None => is_mlir_dialect(name.dialect_name()),
    }
}

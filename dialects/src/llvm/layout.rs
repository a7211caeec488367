//! The sizes and alignments of the dialect's types.

use super::{ArrayType, PointerType, PpcFp128Type, StructType};
use dialekt::data_layout::{DataLayout, HasLayout, Layout, entry_numbers};
use dialekt::prelude::*;

/// What a target says of the pointers into one address space, in bits.
struct PointerEntry {
    size: u64,
    alignment: u64,
    preferred_alignment: u64,
    index_width: u64,
}

impl PointerEntry {
    const DEFAULT: Self =
        Self { size: 64, alignment: 64, preferred_alignment: 64, index_width: 64 };

    fn read(value: Attribute<'_>) -> Result<Self> {
        let numbers = entry_numbers(value, 3..=4)?;
        let (size, alignment, preferred_alignment) = (numbers[0], numbers[1], numbers[2]);
        ensure!(
            preferred_alignment >= alignment,
            "the preferred alignment is below the required one"
        );
        let index_width = numbers.get(3).copied().unwrap_or(size);
        Ok(Self { size, alignment, preferred_alignment, index_width })
    }

    /// An address space without an entry is like the default one.
    fn of<'c>(pointer: PointerType<'c>, target: &DataLayout<'c>) -> Result<Self> {
        let find = |space| {
            target.type_entries().find(|&(key, _)| PointerType::address_space(key) == space)
        };
        let entry = find(pointer.address_space()).or_else(|| find(0));
        entry.map_or(Ok(Self::DEFAULT), |(_, value)| Self::read(value))
    }
}

impl<'c> HasLayout<'c> for PointerType<'c> {
    fn layout(self, target: &DataLayout<'c>) -> Result<Layout<'c>> {
        let entry = PointerEntry::of(self, target)?;
        Layout::scalar(entry.size).aligned_to_bits(entry.alignment, entry.preferred_alignment)
    }

    fn index_width(self, target: &DataLayout<'c>) -> Result<Option<u32>> {
        PointerEntry::of(self, target)?.index_width.try_into().map(Some).map_err(Error::new)
    }

    fn verify_layout_entry(self, value: Attribute<'c>) -> Result {
        PointerEntry::read(value).map(drop)
    }
}

impl<'c> HasLayout<'c> for PpcFp128Type<'c> {
    fn layout(self, target: &DataLayout<'c>) -> Result<Layout<'c>> {
        target.layout(FloatType::get(self.as_type().context(), FloatFormat::F128))
    }
}

impl<'c> HasLayout<'c> for ArrayType<'c> {
    fn layout(self, target: &DataLayout<'c>) -> Result<Layout<'c>> {
        target.layout(self.element_type())?.repeated(self.num_elements())
    }
}

/// The entry for `!llvm.struct<()>` gives the least alignments of all structs.
impl<'c> HasLayout<'c> for StructType<'c> {
    fn layout(self, target: &DataLayout<'c>) -> Result<Layout<'c>> {
        let Some(body) = self.body() else { bail!("`{self}` has no body, so it has no size") };
        let mut layout = target.record(body.elements, body.is_packed)?;
        if let Some((_, value)) = target.type_entries::<Self>().last() {
            let least = entry_numbers(value, 1..=2)?;
            let bits = |least: u64| least.max(layout.alignment.saturating_mul(8));
            let required = bits(if body.is_packed { 0 } else { least[0] });
            layout = layout.aligned_to_bits(required, bits(least[least.len() - 1]))?;
        }
        Ok(layout)
    }

    fn verify_layout_entry(self, value: Attribute<'c>) -> Result {
        let is_empty = self.body().is_none_or(|body| body.elements.is_empty());
        ensure!(is_empty, "the entry for all structs has the key `!llvm.struct<()>`");
        let least = entry_numbers(value, 1..=2)?;
        ensure!(least.is_sorted(), "the preferred alignment is below the required one");
        Ok(())
    }
}

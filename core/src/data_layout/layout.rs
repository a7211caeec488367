//! The answer for one type, and how answers combine.

use crate::storage::Storage;
use crate::{Context, Error, Result, ensure};

/// How the values of a type lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout<'c> {
    /// The bits of a value.
    pub bits: u64,
    /// The bytes that its address must be a multiple of.
    pub alignment: u64,
    /// The alignment at which it is fastest to use, in bytes.
    pub preferred_alignment: u64,
    /// Whether its sizes and offsets are multiplied by a factor that is known only at run time.
    pub is_scalable: bool,
    /// Where each field starts, in bytes, if it has fields.
    pub field_offsets: &'c [u64],
}

/// Gives a list of offsets the context's lifetime.
#[derive(Storage)]
struct Offsets<'c>(&'c [u64]);

fn too_large() -> Error {
    Error::new("this type is too large: it has 2^64 bits or more")
}

fn bits_of(bytes: Option<u64>) -> Result<u64> {
    bytes.and_then(|bytes| bytes.checked_mul(8)).ok_or_else(too_large)
}

impl<'c> Layout<'c> {
    /// A value without fields, aligned to its size rounded up to a power of two.
    pub fn scalar(bits: u64) -> Self {
        let alignment = bits.div_ceil(8).next_power_of_two();
        Self {
            bits,
            alignment,
            preferred_alignment: alignment,
            is_scalable: false,
            field_offsets: &[],
        }
    }

    /// The same with other alignments. They are in bits, as entries give them.
    pub fn aligned_to_bits(self, required: u64, preferred: u64) -> Result<Self> {
        for bits in [required, preferred] {
            ensure!(
                bits >= 8 && bits.is_power_of_two(),
                "an alignment is a power of two of at least 8 bits, not {bits}"
            );
        }
        Ok(Self { alignment: required / 8, preferred_alignment: preferred / 8, ..self })
    }

    /// The bytes that a store of a value may write.
    pub fn size(self) -> u64 {
        self.bits.div_ceil(8)
    }

    /// The bytes from one element of an array to the next, which C calls `sizeof`.
    pub fn stride(self) -> u64 {
        self.size().next_multiple_of(self.alignment.max(1))
    }

    /// The layout of an array of such values.
    pub fn repeated(self, count: u64) -> Result<Self> {
        Ok(Self { bits: bits_of(self.stride().checked_mul(count))?, field_offsets: &[], ..self })
    }

    pub(super) fn record(ctx: &'c Context, fields: &[Self], is_packed: bool) -> Result<Self> {
        let is_scalable = fields.iter().any(|field| field.is_scalable);
        ensure!(
            fields.iter().all(|field| field.is_scalable == is_scalable),
            "fields of fixed and of scalable size have no layout together"
        );
        let (mut end, mut alignment, mut offsets) = (0u64, 1, Vec::with_capacity(fields.len()));
        for field in fields {
            let own = if is_packed { 1 } else { field.alignment.max(1) };
            let offset = end.checked_next_multiple_of(own).ok_or_else(too_large)?;
            end = offset.checked_add(field.stride()).ok_or_else(too_large)?;
            alignment = alignment.max(own);
            offsets.push(offset);
        }
        Ok(Self {
            bits: bits_of(end.checked_next_multiple_of(alignment))?,
            alignment,
            preferred_alignment: alignment,
            is_scalable,
            field_offsets: ctx.uniquer().get::<Offsets>(&offsets).get().0,
        })
    }
}

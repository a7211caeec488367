//! The layouts of builtin types, which are those that LLVM gives them.

use super::{DataLayout, Layout};
use crate::builtin::{
    ComplexType, DenseElementsAttr, FloatType, IndexType, IntegerAttr, IntegerType, Shaped,
    TupleType, VectorType,
};
use crate::{Attribute, Error, Result, Type, bail, ensure};
use std::ops::RangeInclusive;

/// The width, alignment and preferred alignment of the integers that no entry describes, in bits.
const DEFAULT_INTEGERS: [(u32, u64, u64); 4] =
    [(8, 8, 8), (16, 16, 16), (32, 32, 32), (64, 32, 64)];

/// The numbers of an entry such as `dense<[32, 64]> : vector<2xi64>`, of which there are `count`.
pub fn entry_numbers(value: Attribute<'_>, count: RangeInclusive<usize>) -> Result<Vec<u64>> {
    let numbers = value
        .dyn_cast::<DenseElementsAttr>()
        .filter(|it| it.ty().element_type().is_signless_integer(64) && count.contains(&it.len()))
        .and_then(|it| it.values::<i64>()?.map(|number| number.try_into().ok()).collect());
    numbers.ok_or_else(|| {
        let (least, most) = count.into_inner();
        Error::new(format_args!(
            "expected {least} to {most} `i64` elements that are not negative, found `{value}`"
        ))
    })
}

/// The required and the preferred alignment, in bits.
fn alignments(value: Attribute<'_>) -> Result<(u64, u64)> {
    let numbers = entry_numbers(value, 1..=2)?;
    let (required, preferred) = (numbers[0], numbers[numbers.len() - 1]);
    ensure!(
        preferred >= required,
        "the preferred alignment in `{value}` is below the required one"
    );
    Ok((required, preferred))
}

fn width_in(value: Attribute<'_>) -> Result<u32> {
    let width = value.dyn_cast().and_then(IntegerAttr::as_u64).and_then(|it| it.try_into().ok());
    width.ok_or_else(|| Error::new(format_args!("expected the bits of `index`, found `{value}`")))
}

pub(super) fn verify_entry(ty: Type<'_>, value: Attribute<'_>) -> Result {
    if ty.is_index() {
        width_in(value).map(drop)
    } else if ty.is_int_or_float() {
        alignments(value).map(drop)
    } else {
        bail!("`{ty}` takes no entry in a data layout")
    }
}

pub(super) fn index_width(target: &DataLayout<'_>) -> Result<u32> {
    let entry = target.type_entries::<IndexType>().next();
    entry.map_or(Ok(IndexType::STORAGE_WIDTH), |(_, value)| width_in(value))
}

pub(super) fn layout<'c>(target: &DataLayout<'c>, ty: Type<'c>) -> Result<Layout<'c>> {
    if let Some(int) = ty.dyn_cast::<IntegerType>() {
        integer(target, int.width())
    } else if ty.is_index() {
        integer(target, index_width(target)?)
    } else if let Some(float) = ty.dyn_cast::<FloatType>() {
        let alike =
            target.type_entries().filter(|(key, _)| FloatType::width(*key) == float.width());
        let entry = alike.max_by_key(|&(key, _)| key == float);
        as_entry_says(Layout::scalar(float.width().into()), entry.map(|(_, value)| value))
    } else if let Some(complex) = ty.dyn_cast::<ComplexType>() {
        target.record(&[complex.element_type(); 2], false)
    } else if let Some(tuple) = ty.dyn_cast::<TupleType>() {
        target.record(tuple.types(), false)
    } else if let Some(ty) = ty.dyn_cast() {
        vector(target, ty)
    } else {
        bail!("`{ty}` has no layout in memory")
    }
}

fn as_entry_says<'c>(natural: Layout<'c>, entry: Option<Attribute<'c>>) -> Result<Layout<'c>> {
    let Some(entry) = entry else { return Ok(natural) };
    let (required, preferred) = alignments(entry)?;
    natural.aligned_to_bits(required, preferred)
}

/// It is aligned like the narrowest known integer that holds it, or else like the widest.
fn integer<'c>(target: &DataLayout<'c>, width: u32) -> Result<Layout<'c>> {
    let mut known = DEFAULT_INTEGERS.to_vec();
    for (key, value) in target.type_entries::<IntegerType>() {
        let (required, preferred) = alignments(value)?;
        known.push((key.width(), required, preferred));
    }
    let distance = |&(known, ..): &(u32, u64, u64)| (known < width, known.abs_diff(width));
    let (_, required, preferred) = known.into_iter().rev().min_by_key(distance).unwrap_or_default();
    Layout::scalar(width.into()).aligned_to_bits(required, preferred)
}

/// The last dimension is packed bit by bit, and the others are arrays of that.
fn vector<'c>(target: &DataLayout<'c>, ty: VectorType<'c>) -> Result<Layout<'c>> {
    let row_bits = |ty: VectorType<'c>| {
        let lanes = ty.shape().last().map_or(1, |lanes| lanes.unsigned_abs());
        let bits = target.layout(ty.element_type())?.bits.checked_mul(lanes);
        bits.ok_or_else(|| Error::new(format_args!("`{ty}` is too large")))
    };
    let bits = row_bits(ty)?;
    let entry = target.type_entries().filter(|&(key, _)| row_bits(key).ok() == Some(bits)).last();
    let row = as_entry_says(Layout::scalar(bits), entry.map(|(_, value)| value))?;
    let row = Layout { is_scalable: ty.is_scalable(), ..row };
    ty.shape().iter().rev().skip(1).try_fold(row, |row, size| row.repeated(size.unsigned_abs()))
}

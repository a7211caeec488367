//! The fields that MLIR's compact encodings hold in another way than their Rust types suggest.

use dialekt::bytecode::{Decoder, Encode, Encoder};
use dialekt::prelude::*;

/// A string that is not an entry of the table of attributes.
pub mod bare_string {
    use super::*;

    pub fn read<'c>(decoder: &mut Decoder<'_, 'c>) -> Result<StringAttr<'c>> {
        decoder.string_attr()
    }

    pub fn write<'c>(text: StringAttr<'c>, encoder: &mut Encoder<'c>) {
        if text.is_typed() {
            encoder.fall_back_to_text();
        }
        encoder.string(text.bytes());
    }
}

/// A field that MLIR's encoding has no place for.
pub mod text_only {
    use super::*;

    pub fn read<T>(_: &mut Decoder<'_, '_>) -> Result<Option<T>> {
        Ok(None)
    }

    pub fn write<T>(value: Option<T>, encoder: &mut Encoder<'_>) {
        if value.is_some() {
            encoder.fall_back_to_text();
        }
    }
}

/// A constant of DWARF, of which none is zero.
pub mod zero_if_absent {
    use super::*;

    pub fn read<T: EnumValue>(decoder: &mut Decoder<'_, '_>) -> Result<Option<T>> {
        let bits = decoder.varint()?;
        let value = T::from_bits(bits);
        ensure!(value.is_some() || bits == 0, "{bits} is not {}", T::DEF.describe());
        Ok(value)
    }

    pub fn write<T: EnumValue>(value: Option<T>, encoder: &mut Encoder<'_>) {
        encoder.varint(value.map_or(0, T::bits));
    }
}

/// A number whose lowest bit says that it is there.
pub mod flagged {
    use super::*;

    pub fn read(decoder: &mut Decoder<'_, '_>) -> Result<Option<u32>> {
        let (value, is_there) = decoder.flagged()?;
        is_there.then(|| value.try_into().map_err(Error::new)).transpose()
    }

    pub fn write(value: Option<u32>, encoder: &mut Encoder<'_>) {
        encoder.flagged(value.unwrap_or(0).into(), value.is_some());
    }
}

/// A truth value that is an attribute.
pub mod bool_attr {
    use super::*;

    pub fn read(decoder: &mut Decoder<'_, '_>) -> Result<Option<bool>> {
        Ok(decoder.read::<Option<BoolAttr>, _>()?.map(BoolAttr::value))
    }

    pub fn write(value: Option<bool>, encoder: &mut Encoder<'_>) {
        let ctx = encoder.context();
        encoder.write(&value.map(|value| BoolAttr::get(ctx, value)));
    }
}

/// A list that is left out when it is empty.
pub mod optional_list {
    use super::*;

    pub fn read<'c, T: Encode<'c, F>, F>(decoder: &mut Decoder<'_, 'c>) -> Result<Vec<T>> {
        Ok(decoder.optional(Decoder::list)?.unwrap_or_default())
    }

    pub fn write<'c, T: Encode<'c, F>, F>(items: &[T], encoder: &mut Encoder<'c>) {
        let items = Some(items).filter(|items| !items.is_empty());
        encoder.optional(items, |encoder, items| _ = encoder.list(items));
    }
}

/// The same, with each item written as if it could be absent.
pub mod attr_list {
    use super::*;

    pub fn read<'c, T: Encode<'c, F>, F>(decoder: &mut Decoder<'_, 'c>) -> Result<Vec<T>> {
        let items = optional_list::read::<Option<T>, Option<F>>(decoder)?.into_iter();
        items.map(|item| item.ok_or_else(|| Error::new("a list has an empty place"))).collect()
    }

    pub fn write<'c, T: Encode<'c, F> + Copy, F>(items: &[T], encoder: &mut Encoder<'c>) {
        let items: Vec<_> = items.iter().copied().map(Some).collect();
        optional_list::write::<Option<T>, Option<F>>(&items, encoder);
    }
}

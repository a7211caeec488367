//! The compact encodings that `bytecode = CODE` derives, field by field.

use super::{Decoder, Encoder};
use crate::builtin::{NamedAttribute, Resource};
use crate::context::{AttrHandle, Cast, DialectRef, EnumValue, TypeHandle};
use crate::storage::Erased;
use crate::{Attribute, Error, Result, Type, bail};

/// The compact encoding of a kind of type or attribute, as the macros emit it.
#[doc(hidden)]
pub struct CompactDef {
    pub code: u64,
    pub read: for<'c> fn(&mut Decoder<'_, 'c>) -> Result<Erased<'c>>,
    pub write: for<'c> fn(Erased<'c>, &mut Encoder<'c>),
}

/// The encodings of a dialect's types, or of its attributes.
pub(super) fn compact_defs(
    dialect: DialectRef<'_>,
    is_type: bool,
) -> Result<Vec<&'static CompactDef>> {
    let members = if is_type { dialect.types() } else { dialect.attrs() };
    let mut defs: Vec<_> =
        members.iter().filter_map(|def| Some((def.bytecode.as_ref()?, def.mnemonic))).collect();
    defs.sort_by_key(|(def, _)| def.code);
    if let Some([(def, first), (_, second)]) =
        defs.windows(2).find(|pair| pair[0].0.code == pair[1].0.code)
    {
        let (dialect, code) = (dialect.name(), def.code);
        bail!("`{dialect}.{first}` and `{dialect}.{second}` both have `bytecode = {code}`");
    }
    Ok(defs.into_iter().map(|(def, _)| def).collect())
}

/// A value that can be a field of a type or attribute with the option `bytecode`.
///
/// Implement it as `Encode<'c>`. `Family` only keeps the impls for all attributes, all types and
/// all enums apart, and is inferred.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` has no compact encoding",
    label = "the option `bytecode` needs one for each field",
    note = "implement `dialekt::bytecode::Encode` for it, or give the field `#[field(bytecode = module)]`"
)]
pub trait Encode<'c, Family = ()>: Sized {
    /// Reads what `write` has written. The file may be damaged.
    fn read(decoder: &mut Decoder<'_, 'c>) -> Result<Self>;

    /// Writes the value.
    fn write(&self, encoder: &mut Encoder<'c>);

    /// Reads an `Option` of the value.
    #[doc(hidden)]
    fn read_optional(decoder: &mut Decoder<'_, 'c>) -> Result<Option<Self>> {
        decoder.optional(Self::read)
    }

    /// Writes an `Option` of the value.
    #[doc(hidden)]
    fn write_optional(value: Option<&Self>, encoder: &mut Encoder<'c>) {
        encoder.optional(value, |encoder, value| value.write(encoder));
    }
}

pub enum Attributes {}
pub enum Types {}
pub enum Enums {}

#[cold]
fn wrong_kind<T>(found: &str) -> Error {
    let name = std::any::type_name::<T>();
    let name = name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name);
    Error::new(format_args!("expected a `{name}`, found a `{found}`"))
}

#[inline]
pub(super) fn narrow<'c, T: Cast<Attribute<'c>>>(attr: Attribute<'c>) -> Result<T> {
    attr.dyn_cast().ok_or_else(|| wrong_kind::<T>(&attr.descriptor().name()))
}

#[diagnostic::do_not_recommend]
impl<'c, T: AttrHandle<'c> + Cast<Attribute<'c>>> Encode<'c, Attributes> for T {
    fn read(decoder: &mut Decoder<'_, 'c>) -> Result<Self> {
        narrow(decoder.attr()?)
    }

    fn write(&self, encoder: &mut Encoder<'c>) {
        encoder.attr(self.as_attr());
    }

    fn read_optional(decoder: &mut Decoder<'_, 'c>) -> Result<Option<Self>> {
        decoder.optional_attr()?.map(narrow).transpose()
    }

    fn write_optional(value: Option<&Self>, encoder: &mut Encoder<'c>) {
        encoder.optional_attr(value.map(|attr| attr.as_attr()));
    }
}

#[diagnostic::do_not_recommend]
impl<'c, T: TypeHandle<'c> + Cast<Type<'c>>> Encode<'c, Types> for T {
    fn read(decoder: &mut Decoder<'_, 'c>) -> Result<Self> {
        let ty = decoder.ty()?;
        ty.dyn_cast().ok_or_else(|| wrong_kind::<T>(&ty.descriptor().name()))
    }

    fn write(&self, encoder: &mut Encoder<'c>) {
        encoder.ty(self.as_type());
    }
}

#[diagnostic::do_not_recommend]
impl<'c, T: EnumValue> Encode<'c, Enums> for T {
    fn read(decoder: &mut Decoder<'_, 'c>) -> Result<Self> {
        let bits = decoder.varint()?;
        T::from_bits(bits)
            .ok_or_else(|| Error::new(format_args!("{bits} is not {}", T::DEF.describe())))
    }

    fn write(&self, encoder: &mut Encoder<'c>) {
        encoder.varint(self.bits());
    }
}

#[diagnostic::do_not_recommend]
impl<'c, T: Encode<'c, Family>, Family> Encode<'c, Option<Family>> for Option<T> {
    fn read(decoder: &mut Decoder<'_, 'c>) -> Result<Self> {
        T::read_optional(decoder)
    }

    fn write(&self, encoder: &mut Encoder<'c>) {
        T::write_optional(self.as_ref(), encoder);
    }
}

macro_rules! encodings {
    ($($($ty:ty),+: |$decoder:ident| $read:expr, |$value:ident, $encoder:ident| $write:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<'c> Encode<'c> for $ty {
            #[inline]
            fn read($decoder: &mut Decoder<'_, 'c>) -> Result<Self> {
                $read
            }

            #[inline]
            #[allow(clippy::unnecessary_cast)]
            fn write(&self, $encoder: &mut Encoder<'c>) {
                let $value = self;
                $write;
            }
        }
    )+)*};
}

encodings! {
    u8, u16, u32, u64, usize: |d| fit(d.varint()?), |value, e| e.varint(*value as u64);
    i8, i16, i32, i64, isize: |d| fit(d.signed()?), |value, e| e.signed(*value as i64);
    bool: |d| d.boolean(), |value, e| e.boolean(*value);
    f32: |d| fit(d.signed()?).map(f32::from_bits), |value, e| e.signed(value.to_bits().into());
    f64: |d| Ok(f64::from_bits(d.signed()? as u64)), |value, e| e.signed(value.to_bits() as i64);
    &'c str: |d| utf8(d.string_attr()?.bytes()), |value, e| e.string(value.as_bytes());
    &'c [u8]: |d| Ok(d.string_attr()?.bytes()), |value, e| e.string(value);
    String, Box<str>: |d| utf8(d.string()?).map(Into::into), |value, e| e.string(value.as_bytes());
    Resource<'c>: |d| d.resource(), |value, e| e.resource(*value);
    NamedAttribute<'c>:
        |d| Ok(NamedAttribute { name: d.read()?, value: d.attr()? }),
        |entry, e| e.write(&entry.name).attr(entry.value);
}

#[inline]
pub(super) fn fit<T: TryFrom<N>, N: Copy + std::fmt::Display>(number: N) -> Result<T> {
    let name = std::any::type_name::<T>();
    T::try_from(number).map_err(|_| Error::new(format_args!("{number} does not fit in `{name}`")))
}

pub(super) fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| Error::new("a name or a text is not UTF-8"))
}

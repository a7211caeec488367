//! The builtin types and attributes whose encodings do not follow their fields. The others have
//! the option `bytecode`, with the codes that are missing here.

use super::fields::fit;
use super::{Decoder, Encoder};
use crate::builtin::scalar::ElementLayout;
use crate::builtin::*;
use crate::number::{ApInt, Float, FloatFormat};
use crate::{Attribute, Result, Type, bail, ensure};

pub(super) mod attr {
    pub const STRING: u64 = 2;
    pub const TYPED_STRING: u64 = 3;
    pub const FLAT_SYMBOL: u64 = 4;
    pub const SYMBOL: u64 = 5;
    pub const INTEGER: u64 = 8;
    pub const FLOAT: u64 = 9;
    pub const PLACE: u64 = 11;
    pub const FUSED: u64 = 12;
    pub const FUSED_WITH_METADATA: u64 = 13;
    pub const DENSE_NUMBERS: u64 = 18;
    pub const DENSE_STRINGS: u64 = 19;
    pub const DISTINCT: u64 = 21;
    pub const RANGE: u64 = 22;
}

mod ty {
    pub const INTEGER: u64 = 0;
    pub const FIRST_FLOAT: u64 = 3;
    pub const LAST_FLOAT: u64 = 8;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_WITH_SPACE: u64 = 11;
    pub const TENSOR: u64 = 13;
    pub const TENSOR_WITH_ENCODING: u64 = 14;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_WITH_SPACE: u64 = 17;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
}

/// The float types that have a code, in its order.
const FLOATS: [FloatFormat; 6] = {
    use FloatFormat::*;
    [BF16, F16, F32, F64, F80, F128]
};
const SIGNEDNESS: [Signedness; 3] =
    [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];

pub(super) fn read_type<'c>(d: &mut Decoder<'_, 'c>, code: u64) -> Result<Type<'c>> {
    let ctx = d.context();
    let has_attr =
        [ty::MEMREF_WITH_SPACE, ty::TENSOR_WITH_ENCODING, ty::UNRANKED_MEMREF_WITH_SPACE];
    let attr = has_attr.contains(&code).then(|| d.attr()).transpose()?;
    Ok(match code {
        ty::INTEGER => {
            let both = d.varint()?;
            let Some(&signedness) = SIGNEDNESS.get(both as usize & 3) else {
                bail!("an integer type is signless, signed or unsigned")
            };
            IntegerType::get_with_checked(ctx, fit(both >> 2)?, signedness)?.into()
        }
        ty::FIRST_FLOAT..=ty::LAST_FLOAT => {
            FloatType::get(ctx, FLOATS[(code - ty::FIRST_FLOAT) as usize]).into()
        }
        ty::MEMREF | ty::MEMREF_WITH_SPACE => {
            MemRefType::get_with_checked(&d.list()?, d.ty()?, Some(d.attr()?), attr)?.into()
        }
        ty::TENSOR | ty::TENSOR_WITH_ENCODING => {
            RankedTensorType::get_with_checked(&d.list()?, d.ty()?, attr)?.into()
        }
        ty::UNRANKED_MEMREF | ty::UNRANKED_MEMREF_WITH_SPACE => {
            UnrankedMemRefType::get_checked(d.ty()?, attr)?.into()
        }
        ty::VECTOR => VectorType::get_checked(&d.list()?, d.ty()?)?.into(),
        ty::SCALABLE_VECTOR => {
            let scalable: Vec<bool> = d.list()?;
            VectorType::get_with_checked(&d.list()?, d.ty()?, &scalable)?.into()
        }
        _ => bail!("no builtin type has the code {code}"),
    })
}

pub(super) fn write_type<'c>(e: &mut Encoder<'c>, ty: Type<'c>) {
    /// The second code is for a type that starts with an attribute.
    fn start<'c>(e: &mut Encoder<'c>, codes: [u64; 2], attr: Option<Attribute<'c>>) {
        match attr {
            None => e.varint(codes[0]),
            Some(attr) => e.varint(codes[1]).attr(attr),
        };
    }
    let float_code = |float: FloatType<'c>| {
        FLOATS.into_iter().zip(ty::FIRST_FLOAT..).find(|it| it.0 == float.format()).map(|it| it.1)
    };
    // Only its own dialect knows whether such an attribute is a layout.
    let is_clear = |memref: &MemRefType<'c>| {
        memref.layout().is_some() || !memref.memory_space().is_some_and(|it| it.isa::<OpaqueAttr>())
    };

    if let Some(integer) = ty.dyn_cast::<IntegerType>() {
        let signedness = SIGNEDNESS.iter().take_while(|&&it| it != integer.signedness()).count();
        e.varint(ty::INTEGER).varint(u64::from(integer.width()) << 2 | signedness as u64);
    } else if let Some(code) = ty.dyn_cast().and_then(float_code) {
        e.varint(code);
    } else if let Some(memref) = ty.dyn_cast().filter(is_clear) {
        let identity = || AffineMapAttr::identity(ty.context(), memref.shape().len() as u32).into();
        start(e, [ty::MEMREF, ty::MEMREF_WITH_SPACE], memref.memory_space());
        e.list(memref.shape()).ty(memref.element_type());
        e.attr(memref.layout().unwrap_or_else(identity));
    } else if let Some(tensor) = ty.dyn_cast::<RankedTensorType>() {
        start(e, [ty::TENSOR, ty::TENSOR_WITH_ENCODING], tensor.encoding());
        e.list(tensor.shape()).ty(tensor.element_type());
    } else if let Some(memref) = ty.dyn_cast::<UnrankedMemRefType>() {
        start(e, [ty::UNRANKED_MEMREF, ty::UNRANKED_MEMREF_WITH_SPACE], memref.memory_space());
        e.ty(memref.element_type());
    } else if let Some(vector) = ty.dyn_cast::<VectorType>() {
        match vector.is_scalable() {
            true => e.varint(ty::SCALABLE_VECTOR).list(vector.scalable_dims()),
            false => e.varint(ty::VECTOR),
        };
        e.list(vector.shape()).ty(vector.element_type());
    } else {
        e.fall_back_to_text();
    }
}

pub(super) fn read_attr<'c>(d: &mut Decoder<'_, 'c>, code: u64) -> Result<Attribute<'c>> {
    let ctx = d.context();
    Ok(match code {
        attr::STRING => d.string_attr()?.into(),
        attr::TYPED_STRING => StringAttr::typed(d.string()?, d.ty()?).into(),
        attr::FLAT_SYMBOL => FlatSymbolRefAttr::from_name(d.read()?).into(),
        attr::SYMBOL => {
            let (root, nested): (StringAttr, Vec<FlatSymbolRefAttr>) = (d.read()?, d.list()?);
            let nested: Vec<_> = nested.into_iter().map(FlatSymbolRefAttr::name).collect();
            SymbolRefAttr::get(root, &nested).into()
        }
        attr::INTEGER => {
            let ty = d.ty()?;
            let Some(width) = ty.int_or_index_width() else {
                bail!("an integer cannot have a `{}` as its type", ty.descriptor().name())
            };
            let bits = read_bits(d, width)?;
            match bits.to_i64() {
                // A wide type with a small value needs no wide number.
                Some(small @ 0..) => IntegerAttr::get(ty, small).into(),
                _ => IntegerAttr::from_ap_int_checked(ty, &bits.zext(width))?.into(),
            }
        }
        attr::FLOAT => {
            let format = d.read::<FloatType, _>()?.format();
            let bits = read_bits(d, format.width())?.to_u128().unwrap_or_default();
            FloatAttr::get(ctx, Float::from_bits(format, bits)).into()
        }
        attr::PLACE => read_place(d)?.to_attr().into(),
        attr::RANGE => {
            let file: StringAttr = d.read()?;
            let [line, column, end_line, end_column] = match d.list::<u32, _>()?[..] {
                [] => [0; 4],
                [line] => [line, 0, line, 0],
                [line, column] => [line, column, line, column],
                [line, column, end_column] => [line, column, line, end_column],
                [line, column, end_line, end_column] => [line, column, end_line, end_column],
                _ => bail!("a range in a file has four numbers at most"),
            };
            FileLoc::get(file, line, column, end_line, end_column).into()
        }
        attr::FUSED | attr::FUSED_WITH_METADATA => {
            let locations = d.list()?;
            let metadata = (code == attr::FUSED_WITH_METADATA).then(|| d.attr()).transpose()?;
            FusedLoc::verbatim(ctx, &locations, metadata).into()
        }
        attr::DENSE_NUMBERS => read_numbers(d)?.into(),
        attr::DENSE_STRINGS => {
            let (ty, is_splat): (ShapedType, bool) = (d.read()?, d.varint()? != 0);
            let count = d.plausible(if is_splat { 1 } else { static_len(ty)? as u64 })?;
            DenseStringElementsAttr::get_checked(ty, &d.repeat(count, Decoder::string)?)?.into()
        }
        attr::DISTINCT => DistinctAttr::create(d.attr()?).into(),
        _ => bail!("no builtin attribute has the code {code}"),
    })
}

pub(super) fn write_attr<'c>(e: &mut Encoder<'c>, attr: Attribute<'c>) {
    if let Some(string) = attr.dyn_cast::<StringAttr>() {
        match string.is_typed() {
            true => e.varint(attr::TYPED_STRING).string(string.bytes()).ty(string.ty()),
            false => e.varint(attr::STRING).string(string.bytes()),
        };
    } else if let Some(integer) = attr.dyn_cast::<IntegerAttr>() {
        write_bits(e.varint(attr::INTEGER).ty(integer.ty()), &integer.value());
    } else if let Some(float) = attr.dyn_cast::<FloatAttr>() {
        let bits = ApInt::from_u128(float.ty().width(), float.value().bits());
        write_bits(e.varint(attr::FLOAT).write(&float.ty()), &bits);
    } else if let Some(symbol) = attr.dyn_cast::<FlatSymbolRefAttr>() {
        e.varint(attr::FLAT_SYMBOL).write(&symbol.name());
    } else if let Some(symbol) = attr.dyn_cast::<SymbolRefAttr>() {
        let nested = symbol.nested().iter().copied().map(FlatSymbolRefAttr::from_name);
        e.varint(attr::SYMBOL).write(&symbol.root()).list(&nested.collect::<Vec<_>>());
    } else if let Some(fused) = attr.dyn_cast::<FusedLoc>() {
        match fused.metadata() {
            Some(why) => e.varint(attr::FUSED_WITH_METADATA).list(fused.locations()).attr(why),
            None => e.varint(attr::FUSED).list(fused.locations()),
        };
    } else if let Some(range) = attr.dyn_cast::<FileLoc>() {
        let (line, column, end_column) = (range.line(), range.column(), range.end_column());
        e.varint(attr::RANGE).write(&range.file());
        match range.end_line() {
            end_line if end_line == line => e.list(&[line, column, end_column]),
            end_line => e.list(&[line, column, end_line, end_column]),
        };
    } else if let Some(numbers) = attr.dyn_cast::<DenseElementsAttr>() {
        write_numbers(e.varint(attr::DENSE_NUMBERS), numbers);
    } else if let Some(strings) = attr.dyn_cast::<DenseStringElementsAttr>() {
        e.varint(attr::DENSE_STRINGS).write(&strings.ty()).varint(strings.is_splat().into());
        strings.stored().iter().for_each(|text| _ = e.string(text));
    } else if let Some(distinct) = attr.dyn_cast::<DistinctAttr>() {
        e.varint(attr::DISTINCT).attr(distinct.referenced());
    } else {
        e.fall_back_to_text();
    }
}

#[inline]
pub(super) fn read_place<'c>(d: &mut Decoder<'_, 'c>) -> Result<Location<'c>> {
    Ok(Location::file(d.read()?, d.read()?, d.read()?))
}

#[inline]
pub(super) fn write_place<'c>(e: &mut Encoder<'c>, place: (StringAttr<'c>, u32, u32)) {
    e.varint(attr::PLACE).write(&place.0).write(&place.1).write(&place.2);
}

/// Reads a number of `width` bits. The result leaves out words of zeros, and so may be narrower.
fn read_bits(d: &mut Decoder<'_, '_>, width: u32) -> Result<ApInt> {
    Ok(match width {
        ..=8 => ApInt::from_u64(width, d.byte()?.into()),
        9..=64 => ApInt::from_i64(width, d.signed()?),
        _ => {
            let words: Vec<i64> = d.list()?;
            ensure!(words.len() <= width.div_ceil(64) as usize, "a number is wider than its type");
            ApInt::from_words(width.min(words.len() as u32 * 64), bytemuck::cast_slice(&words))
        }
    })
}

fn write_bits(e: &mut Encoder<'_>, bits: &ApInt) {
    let low = bits.words().first().copied().unwrap_or_default();
    match bits.width() {
        ..=8 => e.byte(low as u8),
        9..=64 => e.signed(low as i64),
        _ => {
            let active = &bits.words()[..bits.active_bits().div_ceil(64).max(1) as usize];
            e.list(bytemuck::cast_slice::<u64, i64>(active))
        }
    };
}

/// Elements of one bit are packed, eight to a byte. A splat of them is a byte of equal bits.
fn read_numbers<'c>(d: &mut Decoder<'_, 'c>) -> Result<DenseElementsAttr<'c>> {
    let (ty, data): (ShapedType, &[u8]) = (d.read()?, d.blob()?);
    if !ElementLayout::of(ty.element_type()).is_some_and(ElementLayout::is_bit) {
        return DenseElementsAttr::from_bytes(ty, data);
    }
    let len = if matches!(data, [0 | 0xFF]) { 1 } else { static_len(ty)? };
    ensure!(data.len() == len.div_ceil(8), "{} bytes do not hold {len} bits", data.len());
    let bits: Vec<u8> = (0..len).map(|index| data[index / 8] >> (index % 8) & 1).collect();
    DenseElementsAttr::from_bytes(ty, &bits)
}

fn write_numbers<'c>(e: &mut Encoder<'c>, numbers: DenseElementsAttr<'c>) {
    e.write(&numbers.ty());
    match numbers.data() {
        data if !numbers.layout().is_bit() => e.blob(data),
        &[bit] => e.count(1).byte(bit * 0xFF),
        bits => {
            let packed = bits.chunks(8).map(scalar::pack_bits);
            let e = e.count(packed.len());
            packed.fold(e, Encoder::byte)
        }
    };
}

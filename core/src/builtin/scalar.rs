//! How numbers lie in the bytes of dense attributes: little-endian, each in whole bytes.

use super::{ComplexType, FloatAttr, FloatType, IntegerAttr, IntegerType, Signedness};
use crate::number::{ApInt, Float, FloatFormat};
use crate::{Attribute, Type};

/// An integer, index or float type, taken apart.
#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    Integer(u32, Signedness),
    Float(FloatFormat),
}

impl Scalar {
    #[inline]
    pub(crate) fn of(ty: Type<'_>) -> Option<Self> {
        if let Some(integer) = ty.dyn_cast::<IntegerType>() {
            return Some(Self::Integer(integer.width(), integer.signedness()));
        }
        match ty.dyn_cast::<FloatType>() {
            Some(float) => Some(Self::Float(float.format())),
            None => Some(Self::Integer(ty.int_or_index_width()?, Signedness::Signed)),
        }
    }

    #[inline]
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Integer(width, _) => width,
            Self::Float(format) => format.width(),
        }
    }

    /// The number of bytes.
    #[inline]
    pub(crate) fn size(self) -> usize {
        self.width().div_ceil(8) as usize
    }

    /// The attribute of type `ty`, which this was made from, for the bytes of one value.
    pub(crate) fn attr<'c>(self, ty: Type<'c>, bytes: &[u8]) -> Attribute<'c> {
        match self {
            Self::Integer(width, _) => {
                IntegerAttr::from_ap_int(ty, &ApInt::from_le_bytes(width, bytes)).into()
            }
            Self::Float(format) => FloatAttr::get(ty.context(), read_float(format, bytes)).into(),
        }
    }
}

#[inline]
pub(crate) fn read_float(format: FloatFormat, bytes: &[u8]) -> Float {
    Float::from_bits(format, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

#[inline]
pub(crate) fn write_float(value: Float, out: &mut Vec<u8>) {
    let end = out.len() + value.format().width().div_ceil(8) as usize;
    out.extend_from_slice(&value.bits().to_le_bytes());
    out.truncate(end);
}

/// The byte of up to eight bits, the first of them lowest.
pub(crate) fn pack_bits(bits: &[u8]) -> u8 {
    bits.iter().rfold(0, |byte, bit| byte << 1 | bit)
}

/// The element type of numeric dense elements: a scalar, or a complex number of two.
#[derive(Clone, Copy)]
pub(crate) struct ElementLayout<'c> {
    pub(crate) scalar: Scalar,
    pub(crate) scalar_type: Type<'c>,
    pub(crate) is_complex: bool,
}

impl<'c> ElementLayout<'c> {
    pub(crate) fn of(element: Type<'c>) -> Option<Self> {
        let part = element.dyn_cast().map(ComplexType::element_type);
        let scalar_type = part.unwrap_or(element);
        Some(Self { scalar: Scalar::of(scalar_type)?, scalar_type, is_complex: part.is_some() })
    }

    /// The number of bytes.
    pub(crate) fn size(self) -> usize {
        self.scalar.size() << usize::from(self.is_complex)
    }

    /// Whether the hexadecimal form has eight elements to a byte.
    pub(crate) fn is_bit(self) -> bool {
        self.scalar.width() == 1 && !self.is_complex
    }
}

/// A Rust value that dense elements can be made of and read as: an integer, a float, a `bool`, or
/// a pair of these for a complex number.
pub trait Element: Copy {
    /// Whether it stands for values of this element type.
    fn suits(element_type: Type<'_>) -> bool;

    /// The value of one element's little-endian bytes.
    fn read(bytes: &[u8]) -> Self;

    /// Appends the little-endian bytes.
    fn write(self, out: &mut Vec<u8>);
}

macro_rules! elements {
    ($($number:ty),* => $suits:pat $(if $guard:expr)?) => {
        elements!(@each [$($number),*] |ty| matches!(Scalar::of(ty), Some($suits) $(if $guard)?));
    };
    (@each [$($number:ty),*] |$ty:ident| $suits:expr) => {$(
        impl Element for $number {
            fn suits($ty: Type<'_>) -> bool {
                $suits
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the bytes are those of one element"))
            }

            #[inline]
            fn write(self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

elements!(i8, i16, i32, i64, i128 => Scalar::Integer(width, sign) if width == Self::BITS && sign != Signedness::Unsigned);
elements!(u8, u16, u32, u64, u128 => Scalar::Integer(width, sign) if width == Self::BITS && sign != Signedness::Signed);
elements!(f32 => Scalar::Float(FloatFormat::F32));
elements!(f64 => Scalar::Float(FloatFormat::F64));

impl Element for bool {
    fn suits(element_type: Type<'_>) -> bool {
        element_type.is_integer(1)
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        bytes[0] & 1 != 0
    }

    #[inline]
    fn write(self, out: &mut Vec<u8>) {
        out.push(self.into());
    }
}

impl<T: Element> Element for (T, T) {
    fn suits(element_type: Type<'_>) -> bool {
        element_type.dyn_cast().is_some_and(|ty: ComplexType| T::suits(ty.element_type()))
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let (real, imaginary) = bytes.split_at(bytes.len() / 2);
        (T::read(real), T::read(imaginary))
    }

    #[inline]
    fn write(self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }
}

//! Flat arrays of numbers.

use super::scalar::Scalar;
use super::{FloatType, IntegerType};
use crate::context::Verify;
use crate::number::FloatFormat;
use crate::text::{Parameter, Parser, Printer};
use crate::{Attribute, Context, Result, Type, attr_def, ensure};

#[cfg(target_endian = "big")]
compile_error!("dense arrays are read in place as little-endian numbers");

/// A flat array of integers or floats: `array<i32: 1, 2>`.
#[attr_def(syntax, verify, context = element_type, bytecode = 17)]
pub struct DenseArrayAttr<'c> {
    /// An integer or float type of whole bytes, or one of one bit.
    element_type: Type<'c>,
    /// The number of elements.
    len: usize,
    /// The elements, little-endian. A bit takes a byte.
    data: &'c [u8],
}

impl<'c> DenseArrayAttr<'c> {
    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The elements as integer or float attributes.
    pub fn attrs(self) -> impl ExactSizeIterator<Item = Attribute<'c>> {
        let (scalar, ty) = (self.scalar(), self.element_type());
        self.element_bytes().map(move |bytes| scalar.attr(ty, bytes))
    }

    pub(crate) fn scalar(self) -> Scalar {
        Scalar::of(self.element_type()).expect("the element type has been verified")
    }

    pub(crate) fn element_bytes(self) -> impl ExactSizeIterator<Item = &'c [u8]> {
        let (data, size) = (self.data(), self.scalar().size());
        (0..self.len()).map(move |index| &data[index * size..][..size])
    }

    /// The elements of an array of this type, if it can have one.
    pub(crate) fn scalar_for(ty: Type<'_>) -> Result<Scalar> {
        let is_whole = |scalar: &Scalar| scalar.width() == 1 || scalar.width().is_multiple_of(8);
        Scalar::of(ty).filter(|scalar| is_whole(scalar) && !ty.is_index()).ok_or_else(|| {
            crate::Error::new(format_args!(
                "an array holds integers or floats of one bit or whole bytes, not `{ty}`"
            ))
        })
    }
}

impl Verify for DenseArrayAttr<'_> {
    fn verify(self) -> Result {
        let (ty, len, data) = (self.element_type(), self.len(), self.data());
        let scalar = Self::scalar_for(ty)?;
        ensure!(
            len.checked_mul(scalar.size()) == Some(data.len()),
            "{} bytes are not {len} elements of `{ty}`",
            data.len()
        );
        ensure!(scalar.width() != 1 || data.iter().all(|&bit| bit <= 1), "a bit must be 0 or 1");
        Ok(())
    }
}

fn has_floats(array: DenseArrayAttr<'_>, format: FloatFormat) -> bool {
    array.element_type().dyn_cast().is_some_and(|ty: FloatType| ty.format() == format)
}

fn has_integers(array: DenseArrayAttr<'_>, width: u32) -> bool {
    array.element_type().is_signless_integer(width)
}

macro_rules! typed_arrays {
    ($($name:ident: $item:ty, $test:ident, $kind:ident($detail:expr);)*) => {$(
        #[doc = concat!("A [`DenseArrayAttr`] of `", stringify!($item), "`. Formats write it in square brackets.")]
        #[attr_def(view = |array| $test(array, $detail), manual(Parameter))]
        pub struct $name<'c>(DenseArrayAttr<'c>);

        impl<'c> $name<'c> {
            /// The array of these values.
            #[inline]
            pub fn get(ctx: &'c Context, values: &[$item]) -> Self {
                let ty = $kind::get(ctx, $detail);
                Self(DenseArrayAttr::get(ty, values.len(), bytemuck::cast_slice(values)))
            }

            /// The elements.
            #[inline]
            pub fn values(self) -> &'c [$item] {
                bytemuck::checked::cast_slice(self.0.data())
            }
        }

        impl<'c> Parameter<'c> for $name<'c> {
            fn parse(parser: &mut Parser<'_, 'c>) -> Result<Self> {
                let (mark, ty) = (parser.mark(), $kind::get(parser.context(), $detail));
                let array = parser.bracketed_array(ty.into())?;
                parser.narrow(mark, array, <Self as crate::context::AttrConstraint>::describe)
            }

            fn print(&self, printer: &mut Printer<'_, 'c>) {
                printer.text("[").array_elements(self.0).text("]");
            }

            fn is_next(parser: &Parser<'_, 'c>) -> bool {
                parser.at("[") || parser.at("array")
            }

            fn print_qualified(&self, printer: &mut Printer<'_, 'c>) {
                printer.attr(*self);
            }
        }
    )*};
}

typed_arrays! {
    DenseBoolArrayAttr: bool, has_integers, IntegerType(1);
    DenseI8ArrayAttr: i8, has_integers, IntegerType(8);
    DenseI16ArrayAttr: i16, has_integers, IntegerType(16);
    DenseI32ArrayAttr: i32, has_integers, IntegerType(32);
    DenseI64ArrayAttr: i64, has_integers, IntegerType(64);
    DenseF32ArrayAttr: f32, has_floats, FloatType(FloatFormat::F32);
    DenseF64ArrayAttr: f64, has_floats, FloatType(FloatFormat::F64);
}

//! The constants of vectors and tensors.

use super::scalar::{ElementLayout, Scalar, read_float, write_float};
use super::{ArrayAttr, Element, FloatAttr, IntegerAttr, Shaped, ShapedType, StringAttr};
use crate::context::{Verify, glue::valid};
use crate::number::{ApInt, Float};
use crate::{Attribute, Error, Result, attr_def, bail, ensure, interface};
use std::borrow::Borrow;

/// A constant of a shaped type: dense, sparse or in a resource.
#[interface(attr, handle = ElementsAttr)]
pub trait Elements<'c> {
    /// The type of the whole.
    fn shaped_type(self) -> ShapedType<'c>;
}

/// The number of elements of a static shape, or `usize::MAX` if there are more.
pub(crate) fn static_len(ty: ShapedType<'_>) -> Result<usize> {
    ensure!(ty.has_static_shape(), "these elements need a static shape, and `{ty}` has none");
    Ok(ty.num_elements().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
}

fn layout_of(ty: ShapedType<'_>) -> Result<ElementLayout<'_>> {
    let unfit = || Error::new(format_args!("the elements of `{ty}` are not numbers"));
    ElementLayout::of(ty.element_type()).ok_or_else(unfit)
}

/// The numbers of a vector or tensor, in row-major order: `dense<[1, 2]> : tensor<2xi32>`.
///
/// Every constructor takes either all the elements, or one for a *splat*, whose elements are all
/// the same. Equal elements are always stored as a splat.
#[attr_def(syntax, verify, interfaces(Elements), get = unique, context = ty)]
pub struct DenseElementsAttr<'c> {
    /// A type of static shape whose elements are integers, indices, floats or complex numbers.
    #[field(own_type)]
    ty: ShapedType<'c>,
    /// The elements, or the one of a splat: little-endian, each number in whole bytes.
    data: &'c [u8],
}

impl<'c> DenseElementsAttr<'c> {
    /// The constant of these Rust values.
    ///
    /// # Panics
    /// If they do not suit the type: `get_checked` returns the error.
    #[track_caller]
    pub fn get<T: Element>(ty: impl Into<ShapedType<'c>>, values: &[T]) -> Self {
        valid(Self::get_checked(ty, values), "DenseElementsAttr")
    }

    /// The constant of these Rust values, or why they do not suit the type.
    pub fn get_checked<T: Element>(ty: impl Into<ShapedType<'c>>, values: &[T]) -> Result<Self> {
        let (ty, rust) = (ty.into(), std::any::type_name::<T>());
        ensure!(T::suits(ty.element_type()), "the elements of `{ty}` are not `{rust}`");
        let mut data = Vec::with_capacity(size_of_val(values));
        values.iter().for_each(|value| value.write(&mut data));
        Self::from_bytes(ty, &data)
    }

    /// The constant of these integers. A complex number takes two.
    pub fn from_ints(
        ty: impl Into<ShapedType<'c>>,
        values: impl IntoIterator<Item: Borrow<ApInt>>,
    ) -> Result<Self> {
        let (ty, mut data) = (ty.into(), Vec::new());
        let scalar = layout_of(ty)?.scalar;
        for value in values {
            let value = value.borrow();
            let suits = matches!(scalar, Scalar::Integer(width, _) if width == value.width());
            ensure!(suits, "`{value:?}` cannot be an element of `{ty}`");
            value.write_le_bytes(&mut data);
        }
        Self::from_bytes(ty, &data)
    }

    /// The constant of these floats. A complex number takes two.
    pub fn from_floats(
        ty: impl Into<ShapedType<'c>>,
        values: impl IntoIterator<Item = Float>,
    ) -> Result<Self> {
        let (ty, mut data) = (ty.into(), Vec::new());
        let scalar = layout_of(ty)?.scalar;
        for value in values {
            let suits = matches!(scalar, Scalar::Float(format) if format == value.format());
            ensure!(suits, "`{value} : {}` cannot be an element of `{ty}`", value.format());
            write_float(value, &mut data);
        }
        Self::from_bytes(ty, &data)
    }

    /// The constant of these integer or float attributes. A complex number is an array of two.
    pub fn from_attrs(
        ty: impl Into<ShapedType<'c>>,
        values: impl IntoIterator<Item = Attribute<'c>>,
    ) -> Result<Self> {
        let (ty, mut data) = (ty.into(), Vec::new());
        let layout = layout_of(ty)?;
        for value in values {
            let parts = match value.dyn_cast().map(ArrayAttr::values) {
                Some(parts @ [_, _]) if layout.is_complex => parts,
                None if !layout.is_complex => &[value],
                _ => bail!("`{value}` cannot be an element of `{ty}`"),
            };
            for part in parts {
                let suits = part.own_type() == Some(layout.scalar_type);
                match (part.dyn_cast::<IntegerAttr>(), part.dyn_cast::<FloatAttr>()) {
                    (Some(integer), _) if suits => integer.value().write_le_bytes(&mut data),
                    (_, Some(float)) if suits => write_float(float.value(), &mut data),
                    _ => bail!("`{value}` cannot be an element of `{ty}`"),
                }
            }
        }
        Self::from_bytes(ty, &data)
    }

    /// The constant whose elements are all `value`.
    pub fn splat(ty: impl Into<ShapedType<'c>>, value: impl Into<Attribute<'c>>) -> Result<Self> {
        Self::from_attrs(ty, [value.into()])
    }

    /// The constant of these bytes, laid out as [`data`](Self::data) says. A bit takes a byte.
    pub fn from_bytes(ty: impl Into<ShapedType<'c>>, data: &[u8]) -> Result<Self> {
        let ty = ty.into();
        let size = layout_of(ty)?.size();
        let is_whole = static_len(ty)?.checked_mul(size) == Some(data.len()) && !data.is_empty();
        let is_uniform = is_whole && data[size..] == data[..data.len() - size];
        Self::unique_checked(ty, if is_uniform { &data[..size] } else { data })
    }

    pub(crate) fn layout(self) -> ElementLayout<'c> {
        layout_of(self.ty()).expect("the element type has been verified")
    }

    /// The number of elements, or `usize::MAX` for a splat of more.
    pub fn len(self) -> usize {
        static_len(self.ty()).unwrap_or_default()
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(self) -> bool {
        self.data().len() == self.layout().size() && (!self.data().is_empty() || self.len() == 1)
    }

    /// The one value of a splat.
    pub fn splat_value(self) -> Option<Attribute<'c>> {
        self.is_splat().then(|| element_attr(self.layout(), self.data()))
    }

    /// The bytes of each of the `parts` equal parts of each element.
    fn pieces(self, parts: usize) -> impl ExactSizeIterator<Item = &'c [u8]> + Clone {
        let (data, size) = (self.data(), self.layout().size() / parts);
        let stored = if self.is_splat() { parts } else { usize::MAX };
        (0..self.len().saturating_mul(parts)).map(move |index| {
            let index = if index < stored { index } else { index & (parts - 1) };
            &data[index * size..][..size]
        })
    }

    pub(crate) fn element_bytes(self) -> impl ExactSizeIterator<Item = &'c [u8]> + Clone {
        self.pieces(1)
    }

    fn scalar_bytes(self) -> impl ExactSizeIterator<Item = &'c [u8]> + Clone {
        self.pieces(1 + usize::from(self.layout().is_complex))
    }

    /// The elements as Rust values, if `T` suits the element type.
    pub fn values<T: Element>(self) -> Option<impl ExactSizeIterator<Item = T> + Clone> {
        T::suits(self.ty().element_type()).then(|| self.element_bytes().map(T::read))
    }

    /// The elements, if they are integers. A complex number gives two.
    pub fn ints(self) -> Option<impl ExactSizeIterator<Item = ApInt> + Clone> {
        let Scalar::Integer(width, _) = self.layout().scalar else { return None };
        Some(self.scalar_bytes().map(move |bytes| ApInt::from_le_bytes(width, bytes)))
    }

    /// The elements, if they are floats. A complex number gives two.
    pub fn floats(self) -> Option<impl ExactSizeIterator<Item = Float> + Clone> {
        let Scalar::Float(format) = self.layout().scalar else { return None };
        Some(self.scalar_bytes().map(move |bytes| read_float(format, bytes)))
    }

    /// The elements as attributes. A complex number is an array of two.
    pub fn attrs(self) -> impl ExactSizeIterator<Item = Attribute<'c>> + Clone {
        let layout = self.layout();
        self.element_bytes().map(move |bytes| element_attr(layout, bytes))
    }

    /// The element at this place in row-major order.
    pub fn attr_at(self, index: usize) -> Option<Attribute<'c>> {
        let (layout, place) = (self.layout(), if self.is_splat() { 0 } else { index });
        let bytes = || &self.data()[place * layout.size()..][..layout.size()];
        (index < self.len()).then(|| element_attr(layout, bytes()))
    }

    /// The same elements in another shape. Unless this is a splat, their number must stay.
    pub fn reshape(self, ty: impl Into<ShapedType<'c>>) -> Result<Self> {
        let (old, ty) = (self.ty(), ty.into());
        ensure!(old.element_type() == ty.element_type(), "`{old}` and `{ty}` hold different types");
        Self::from_bytes(ty, self.data())
    }

    /// The same bits as another element type of the same width.
    pub fn bitcast(self, element_type: impl Into<crate::Type<'c>>) -> Result<Self> {
        let ty = self.ty().clone_with_element_type(element_type.into())?;
        let bits = |layout: ElementLayout<'_>| (layout.scalar.width(), layout.is_complex);
        let old = self.ty();
        ensure!(bits(layout_of(ty)?) == bits(self.layout()), "`{old}` and `{ty}` differ in width");
        Self::from_bytes(ty, self.data())
    }
}

fn element_attr<'c>(layout: ElementLayout<'c>, bytes: &[u8]) -> Attribute<'c> {
    let scalar = |bytes| layout.scalar.attr(layout.scalar_type, bytes);
    if !layout.is_complex {
        return scalar(bytes);
    }
    let (real, imaginary) = bytes.split_at(bytes.len() / 2);
    ArrayAttr::get(layout.scalar_type.context(), &[scalar(real), scalar(imaginary)]).into()
}

impl Verify for DenseElementsAttr<'_> {
    fn verify(self) -> Result {
        let (ty, data) = (self.ty(), self.data());
        let (len, layout) = (static_len(ty)?, layout_of(ty)?);
        let size = layout.size();
        ensure!(
            data.len() == size || len.checked_mul(size) == Some(data.len()),
            "`{ty}` takes one or {len} elements of {size} bytes, and {} bytes are given",
            data.len()
        );
        ensure!(!layout.is_bit() || data.iter().all(|&bit| bit <= 1), "a bit must be 0 or 1");
        Ok(())
    }
}

impl<'c> Elements<'c> for DenseElementsAttr<'c> {
    fn shaped_type(self) -> ShapedType<'c> {
        self.ty()
    }
}

/// Dense elements that are integers or indices.
#[attr_def(view = |dense| dense.ty().element_type().is_int_or_index())]
pub struct DenseIntElementsAttr<'c>(DenseElementsAttr<'c>);

/// Dense elements that are floats.
#[attr_def(view = |dense| dense.ty().element_type().is_float())]
pub struct DenseFloatElementsAttr<'c>(DenseElementsAttr<'c>);

/// The strings of a tensor: `dense<["a", "b"]> : tensor<2x!text.string>`.
#[attr_def(syntax, verify, interfaces(Elements), get = unique, context = ty)]
pub struct DenseStringElementsAttr<'c> {
    /// A type of static shape whose elements are not numbers.
    #[field(own_type)]
    ty: ShapedType<'c>,
    /// The elements, or the one of a splat.
    stored: &'c [&'c [u8]],
}

impl<'c> DenseStringElementsAttr<'c> {
    /// The constant of these strings: all the elements, or one for a splat.
    ///
    /// # Panics
    /// If they do not suit the type: `get_checked` returns the error.
    #[track_caller]
    pub fn get(ty: impl Into<ShapedType<'c>>, values: &[impl AsRef<[u8]>]) -> Self {
        valid(Self::get_checked(ty, values), "DenseStringElementsAttr")
    }

    /// The constant of these strings, or why they do not suit the type.
    pub fn get_checked(ty: impl Into<ShapedType<'c>>, values: &[impl AsRef<[u8]>]) -> Result<Self> {
        let ty = ty.into();
        let mut values: Vec<&[u8]> = values.iter().map(AsRef::as_ref).collect();
        if values.len() == static_len(ty)? && values.iter().all(|value| *value == values[0]) {
            values.truncate(1);
        }
        Self::unique_checked(ty, &values)
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(self) -> bool {
        self.stored().len() == 1
    }

    /// The elements.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'c [u8]> + Clone {
        let (stored, len) = (self.stored(), static_len(self.ty()).unwrap_or_default());
        (0..len).map(move |index| stored[index.min(stored.len() - 1)])
    }

    /// The elements as strings of the element type.
    pub fn attrs(self) -> impl ExactSizeIterator<Item = StringAttr<'c>> + Clone {
        let ty = self.ty().element_type();
        self.values().map(move |bytes| StringAttr::typed(bytes, ty))
    }
}

impl Verify for DenseStringElementsAttr<'_> {
    fn verify(self) -> Result {
        let (ty, given) = (self.ty(), self.stored().len());
        let len = static_len(ty)?;
        ensure!(layout_of(ty).is_err(), "the elements of `{ty}` are numbers, not strings");
        ensure!(given == 1 || given == len, "`{ty}` takes one or {len} elements, not {given}");
        Ok(())
    }
}

impl<'c> Elements<'c> for DenseStringElementsAttr<'c> {
    fn shaped_type(self) -> ShapedType<'c> {
        self.ty()
    }
}

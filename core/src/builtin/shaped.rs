//! What shaped types share, and vectors and tensors.

use super::{ComplexType, FloatType, IndexType, IntegerType, OpaqueType};
use crate::context::Verify;
use crate::{Attribute, Result, Type, ensure, interface, type_def};
use smallvec::{SmallVec, smallvec};

/// A size, stride or offset that is known only at run time: `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// A container with dimensions: a vector, a tensor or a memref.
#[interface(type, handle = ShapedType)]
pub trait Shaped<'c> {
    /// The type of the elements.
    fn element_type(self) -> Type<'c>;

    /// The sizes of the dimensions, unless the type is unranked. Some may be [`DYNAMIC`].
    fn ranked_shape(self) -> Option<&'c [i64]>;

    /// The same sort of container with this element type, and this shape if one is given.
    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>>;

    /// The sizes of the dimensions, of which an unranked type has none.
    fn shape(self) -> &'c [i64] {
        self.ranked_shape().unwrap_or_default()
    }

    /// The number of dimensions, unless the type is unranked.
    fn rank(self) -> Option<usize> {
        self.ranked_shape().map(<[i64]>::len)
    }

    /// Whether the type is ranked and no size is dynamic.
    fn has_static_shape(self) -> bool {
        self.ranked_shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of dynamic sizes.
    fn num_dynamic_dims(self) -> usize {
        self.shape().iter().filter(|&&size| size == DYNAMIC).count()
    }

    /// The number of elements, if the shape is static and the number fits.
    fn num_elements(self) -> Option<u64> {
        let shape = self.ranked_shape().filter(|shape| !shape.contains(&DYNAMIC))?;
        let start = u64::from(!shape.contains(&0));
        shape.iter().try_fold(start, |count, &size| count.checked_mul(size.try_into().ok()?))
    }

    /// The same container of another element type.
    fn clone_with_element_type(self, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        self.clone_with(None, element_type)
    }

    /// The same sort of container in another shape.
    fn clone_with_shape(self, shape: &[i64]) -> Result<ShapedType<'c>> {
        self.clone_with(Some(shape), self.element_type())
    }
}

/// Lets a type be the element type of a vector.
#[interface(type)]
pub trait VectorElement<'c> {}

impl<'c> VectorElement<'c> for IntegerType<'c> {}
impl<'c> VectorElement<'c> for IndexType<'c> {}
impl<'c> VectorElement<'c> for FloatType<'c> {}

/// Lets an attribute check the tensors that it is the encoding of.
#[interface(attr)]
pub trait TensorEncoding<'c> {
    /// Checks that a tensor of this shape and element type can have the encoding.
    fn verify_encoding(self, shape: &[i64], element_type: Type<'c>) -> Result;
}

/// A value in SIMD registers: `vector<4x[8]xf32>`.
#[type_def(syntax, verify, interfaces(Shaped), get = unique, context = element_type)]
pub struct VectorType<'c> {
    /// The sizes of the dimensions, all positive.
    shape: &'c [i64],
    /// The type of the elements.
    element_type: Type<'c>,
    /// For each dimension, whether its size is multiplied by a factor known at run time.
    scalable_dims: &'c [bool],
}

impl<'c> VectorType<'c> {
    /// A vector of fixed size.
    ///
    /// # Panics
    /// If it is not valid: `get_checked` returns the error.
    #[track_caller]
    pub fn get(shape: &[i64], element_type: impl Into<Type<'c>>) -> Self {
        Self::unique(shape, element_type, &fixed(shape))
    }

    /// A vector of fixed size, or why it is not valid.
    pub fn get_checked(shape: &[i64], element_type: impl Into<Type<'c>>) -> Result<Self> {
        Self::unique_checked(shape, element_type, &fixed(shape))
    }

    /// A vector with a scalability flag for each dimension.
    ///
    /// # Panics
    /// If it is not valid: `get_with_checked` returns the error.
    #[track_caller]
    pub fn get_with(shape: &[i64], element_type: impl Into<Type<'c>>, scalable: &[bool]) -> Self {
        Self::unique(shape, element_type, scalable)
    }

    /// A vector with a scalability flag for each dimension, or why it is not valid.
    pub fn get_with_checked(
        shape: &[i64],
        element_type: impl Into<Type<'c>>,
        scalable: &[bool],
    ) -> Result<Self> {
        Self::unique_checked(shape, element_type, scalable)
    }

    /// Whether any dimension is scalable.
    pub fn is_scalable(self) -> bool {
        self.scalable_dims().contains(&true)
    }
}

fn fixed(shape: &[i64]) -> SmallVec<[bool; 16]> {
    smallvec![false; shape.len()]
}

impl Verify for VectorType<'_> {
    fn verify(self) -> Result {
        let element = self.element_type();
        ensure!(
            element.isa::<AnyVectorElement>() || element.isa::<OpaqueType>(),
            "`{element}` cannot be the element type of a vector"
        );
        ensure!(
            self.shape().iter().all(|&size| size > 0),
            "vector types must have positive constant sizes"
        );
        let (flags, rank) = (self.scalable_dims().len(), self.shape().len());
        ensure!(
            flags == rank,
            "a vector of rank {rank} needs {rank} scalability flags, not {flags}"
        );
        Ok(())
    }
}

impl<'c> Shaped<'c> for VectorType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        Some(self.shape())
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        let shape = shape.unwrap_or(self.shape());
        match self.is_scalable() {
            true => Self::get_with_checked(shape, element_type, self.scalable_dims()),
            false => Self::get_checked(shape, element_type),
        }
        .map(Into::into)
    }
}

/// A tensor whose rank is known: `tensor<2x?xf32>`.
#[type_def(mnemonic = "tensor", syntax, verify, interfaces(Shaped), context = element_type)]
pub struct RankedTensorType<'c> {
    /// The sizes of the dimensions. Some may be [`DYNAMIC`].
    shape: &'c [i64],
    /// The type of the elements.
    element_type: Type<'c>,
    /// Anything more that is known about the tensor.
    encoding: Option<Attribute<'c>>,
}

impl Verify for RankedTensorType<'_> {
    fn verify(self) -> Result {
        verify_sizes(self.shape())?;
        verify_tensor_element(self.element_type())?;
        match self.encoding().and_then(Attribute::dyn_cast::<AnyTensorEncoding>) {
            Some(encoding) => encoding.verify_encoding(self.shape(), self.element_type()),
            None => Ok(()),
        }
    }
}

impl<'c> Shaped<'c> for RankedTensorType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        Some(self.shape())
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        Self::get_with_checked(shape.unwrap_or(self.shape()), element_type, self.encoding())
            .map(Into::into)
    }
}

/// A tensor whose rank is not known: `tensor<*xf32>`.
#[type_def(syntax, verify, interfaces(Shaped), context = element_type, bytecode = 18)]
pub struct UnrankedTensorType<'c> {
    /// The type of the elements.
    element_type: Type<'c>,
}

impl Verify for UnrankedTensorType<'_> {
    fn verify(self) -> Result {
        verify_tensor_element(self.element_type())
    }
}

impl<'c> Shaped<'c> for UnrankedTensorType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        None
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        match shape {
            Some(shape) => RankedTensorType::get_checked(shape, element_type).map(Into::into),
            None => Self::get_checked(element_type).map(Into::into),
        }
    }
}

/// A ranked or unranked tensor.
#[type_def(view = |ty| {
    let ty = Type::from(ty);
    ty.isa::<RankedTensorType>() || ty.isa::<UnrankedTensorType>()
})]
pub struct TensorType<'c>(ShapedType<'c>);

macro_rules! into_shaped {
    ($($kind:ident),*) => {$(
        impl<'c> From<super::$kind<'c>> for ShapedType<'c> {
            #[inline]
            fn from(ty: super::$kind<'c>) -> Self {
                Type::from(ty).cast()
            }
        }
    )*};
}

into_shaped!(VectorType, RankedTensorType, UnrankedTensorType, MemRefType, UnrankedMemRefType);

pub(super) fn verify_sizes(shape: &[i64]) -> Result {
    let is_valid = |&size: &i64| size >= 0 || size == DYNAMIC;
    ensure!(shape.iter().all(is_valid), "the size of a dimension cannot be negative");
    Ok(())
}

fn verify_tensor_element(element: Type<'_>) -> Result {
    let is_valid = element.is_int_or_index_or_float()
        || element.isa::<ComplexType>()
        || element.isa::<VectorType>()
        || element.isa::<OpaqueType>()
        || !element.descriptor().def().is_builtin();
    ensure!(is_valid, "invalid tensor element type `{element}`");
    Ok(())
}

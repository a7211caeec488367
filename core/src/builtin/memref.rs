//! Memrefs and their layouts.

use super::shaped::verify_sizes;
use super::{
    AffineExpr, AffineMapAttr, ComplexType, DYNAMIC, DictionaryAttr, IntegerAttr, OpaqueAttr,
    OpaqueType, Shaped, ShapedType, StringAttr, VectorType,
};
use crate::context::{AttrHandle, Verify, glue::valid};
use crate::{Attribute, Error, Result, Type, attr_def, ensure, interface, type_def};

/// Lets a type be the element type of a memref.
#[interface(type)]
pub trait MemRefElement<'c> {}

/// Lets an attribute be the layout of a memref.
#[interface(attr)]
pub trait MemRefLayout<'c> {
    /// The map from indices to the place of an element.
    fn affine_map(self) -> AffineMapAttr<'c>;

    /// Checks that a memref of this shape can have the layout.
    fn verify_layout(self, shape: &[i64]) -> Result {
        let (dims, rank) = (self.affine_map().num_dims(), shape.len());
        ensure!(
            dims as usize == rank,
            "the layout is for rank {dims}, but the memref has rank {rank}"
        );
        Ok(())
    }
}

impl<'c> MemRefLayout<'c> for AffineMapAttr<'c> {
    fn affine_map(self) -> Self {
        self
    }
}

/// A layout by strides and an offset: `strided<[?, 1], offset: 4>`.
#[attr_def(syntax, interfaces(MemRefLayout))]
pub struct StridedLayoutAttr<'c> {
    /// The distance between neighbours along each dimension, in elements, or [`DYNAMIC`].
    strides: &'c [i64],
    /// The place of the first element, or [`DYNAMIC`].
    offset: i64,
}

impl<'c> MemRefLayout<'c> for StridedLayoutAttr<'c> {
    /// Each dynamic value becomes a symbol, the offset first.
    fn affine_map(self) -> AffineMapAttr<'c> {
        let (ctx, mut symbols) = (self.context(), 0);
        let mut term = |value| {
            if value != DYNAMIC {
                return AffineExpr::constant(ctx, value);
            }
            symbols += 1;
            AffineExpr::symbol(ctx, symbols - 1)
        };
        let mut place = term(self.offset());
        for (&stride, dim) in self.strides().iter().zip(0..) {
            place = place + AffineExpr::dim(ctx, dim) * term(stride);
        }
        AffineMapAttr::get(ctx, self.strides().len() as u32, symbols, &[place])
    }

    fn verify_layout(self, shape: &[i64]) -> Result {
        let (strides, rank) = (self.strides().len(), shape.len());
        ensure!(
            strides == rank,
            "the layout is for rank {strides}, but the memref has rank {rank}"
        );
        Ok(())
    }
}

/// A reference to memory whose rank is known: `memref<2x?xf32, strided<[?, 1]>, 3>`.
#[type_def(
    mnemonic = "memref", syntax, verify, interfaces(Shaped), get = unique, context = element_type
)]
pub struct MemRefType<'c> {
    /// The sizes of the dimensions. Some may be [`DYNAMIC`].
    shape: &'c [i64],
    /// The type of the elements.
    element_type: Type<'c>,
    /// The [`MemRefLayout`] or an unregistered attribute, unless it is the identity.
    layout: Option<Attribute<'c>>,
    /// The memory space, unless it is the default one. An unregistered attribute that stands alone
    /// in the text is here, although its dialect may mean it as a layout.
    memory_space: Option<Attribute<'c>>,
}

impl<'c> MemRefType<'c> {
    /// A memref with the identity layout in the default memory space.
    ///
    /// # Panics
    /// If it is not valid: `get_checked` returns the error.
    #[track_caller]
    pub fn get(shape: &[i64], element_type: impl Into<Type<'c>>) -> Self {
        Self::unique(shape, element_type)
    }

    /// A memref with the identity layout in the default memory space, or why it is not valid.
    pub fn get_checked(shape: &[i64], element_type: impl Into<Type<'c>>) -> Result<Self> {
        Self::unique_checked(shape, element_type)
    }

    /// A memref with a layout and a memory space. An identity map and the integer 0 are the
    /// defaults. A memory space is an integer, a string, a dictionary or any dialect's attribute.
    ///
    /// # Panics
    /// If it is not valid: `get_with_checked` returns the error.
    #[track_caller]
    pub fn get_with(
        shape: &[i64],
        element_type: impl Into<Type<'c>>,
        layout: Option<Attribute<'c>>,
        memory_space: Option<Attribute<'c>>,
    ) -> Self {
        valid(Self::get_with_checked(shape, element_type, layout, memory_space), "MemRefType")
    }

    /// A memref with a layout and a memory space, or why it is not valid.
    pub fn get_with_checked(
        shape: &[i64],
        element_type: impl Into<Type<'c>>,
        layout: Option<Attribute<'c>>,
        memory_space: Option<Attribute<'c>>,
    ) -> Result<Self> {
        let is_identity =
            |map: AffineMapAttr| map.is_identity() && map.results().len() == shape.len();
        let layout = layout.filter(|layout| !layout.dyn_cast().is_some_and(is_identity));
        Self::unique_with_checked(shape, element_type, layout, unless_default(memory_space))
    }
}

impl Verify for MemRefType<'_> {
    fn verify(self) -> Result {
        verify_sizes(self.shape())?;
        verify_contents(self.element_type(), self.memory_space())?;
        let Some(layout) = self.layout().filter(|it| !it.isa::<OpaqueAttr>()) else {
            return Ok(());
        };
        let unfit = || Error::new(format_args!("`{layout}` cannot be the layout of a memref"));
        layout.dyn_cast::<AnyMemRefLayout>().ok_or_else(unfit)?.verify_layout(self.shape())
    }
}

impl<'c> Shaped<'c> for MemRefType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        Some(self.shape())
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        let shape = shape.unwrap_or(self.shape());
        Self::get_with_checked(shape, element_type, self.layout(), self.memory_space())
            .map(Into::into)
    }
}

/// A reference to memory whose rank is not known: `memref<*xf32>`.
#[type_def(
    mnemonic = "unranked_memref",
    syntax,
    verify,
    interfaces(Shaped),
    get = unique,
    context = element_type
)]
pub struct UnrankedMemRefType<'c> {
    /// The type of the elements.
    element_type: Type<'c>,
    /// The memory space, unless it is the default one.
    memory_space: Option<Attribute<'c>>,
}

impl<'c> UnrankedMemRefType<'c> {
    /// The memref of these elements in this memory space.
    ///
    /// # Panics
    /// If it is not valid: `get_checked` returns the error.
    #[track_caller]
    pub fn get(element_type: impl Into<Type<'c>>, memory_space: Option<Attribute<'c>>) -> Self {
        Self::unique_with(element_type, unless_default(memory_space))
    }

    /// The memref of these elements in this memory space, or why it is not valid.
    pub fn get_checked(
        element_type: impl Into<Type<'c>>,
        memory_space: Option<Attribute<'c>>,
    ) -> Result<Self> {
        Self::unique_with_checked(element_type, unless_default(memory_space))
    }
}

impl Verify for UnrankedMemRefType<'_> {
    fn verify(self) -> Result {
        verify_contents(self.element_type(), self.memory_space())
    }
}

impl<'c> Shaped<'c> for UnrankedMemRefType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        None
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        let space = self.memory_space();
        match shape {
            Some(shape) => {
                MemRefType::get_with_checked(shape, element_type, None, space).map(Into::into)
            }
            None => Self::get_checked(element_type, space).map(Into::into),
        }
    }
}

/// A ranked or unranked memref.
#[type_def(view = |ty| {
    let ty = Type::from(ty);
    ty.isa::<MemRefType>() || ty.isa::<UnrankedMemRefType>()
})]
pub struct BaseMemRefType<'c>(ShapedType<'c>);

fn unless_default(memory_space: Option<Attribute<'_>>) -> Option<Attribute<'_>> {
    memory_space.filter(|space| !space.dyn_cast().is_some_and(IntegerAttr::is_zero))
}

fn verify_contents(element: Type<'_>, memory_space: Option<Attribute<'_>>) -> Result {
    let is_element = element.is_int_or_index_or_float()
        || element.isa::<ComplexType>()
        || element.isa::<VectorType>()
        || element.isa::<BaseMemRefType>()
        || element.isa::<AnyMemRefElement>()
        || element.isa::<OpaqueType>();
    ensure!(is_element, "invalid memref element type `{element}`");
    let Some(space) = memory_space else { return Ok(()) };
    let is_space = space.isa::<IntegerAttr>()
        || space.isa::<StringAttr>()
        || space.isa::<DictionaryAttr>()
        || !space.descriptor().def().is_builtin()
        || space.isa::<OpaqueAttr>();
    ensure!(
        is_space,
        "`{space}` cannot be a memory space: that is an integer, a string, a dictionary or a \
         dialect's attribute"
    );
    Ok(())
}

//! The types other than structs.

use super::Spirv;
use super::enums::*;
use dialekt::context::Dialect;
use dialekt::prelude::*;

/// Checks the type that an array, a pointer, an image or a cooperative matrix is made from.
fn verify_part(ty: Type<'_>) -> Result {
    if let Some(integer) = ty.dyn_cast::<IntegerType>() {
        ensure!(
            matches!(integer.width(), 1 | 8 | 16 | 32 | 64),
            "an integer in a SPIR-V type has 1, 8, 16, 32 or 64 bits, unlike `{ty}`"
        );
    } else if let Some(vector) = ty.dyn_cast::<VectorType>() {
        ensure!(
            matches!(vector.shape(), [..=4]),
            "a vector in a SPIR-V type has one dimension of at most 4 elements, unlike `{ty}`"
        );
    } else {
        let dialect = ty.dyn_cast().map_or(ty.descriptor().dialect_name(), OpaqueType::dialect);
        ensure!(ty.is_float() || dialect == Spirv::NAME, "`{ty}` cannot be part of a SPIR-V type");
    }
    Ok(())
}

fn verify_elements(element_type: Type<'_>, stride: Option<u32>) -> Result {
    ensure!(stride != Some(0), "an array's stride must be above 0");
    verify_part(element_type)
}

fn parse_count(parser: &mut Parser<'_, '_>) -> Result<u32> {
    let count = <[i64; 1]>::try_from(parser.dimensions()?).ok();
    let count = count.and_then(|[count]| count.try_into().ok());
    count.ok_or_else(|| Error::new("expected one size that fits 32 bits before the type: `4 x`"))
}

fn print_count(printer: &mut Printer<'_, '_>, count: u32) {
    printer.integer(count).text(" x");
}

/// A fixed number of elements.
#[type_def(
    format = "`<` custom<Count>($num_elements) $element_type (`,` `stride` `` `=` `` $stride^)? `>`",
    verify,
    context = element_type
)]
pub struct ArrayType<'c> {
    /// How many elements there are: at least one.
    num_elements: u32,
    /// The type of each.
    element_type: Type<'c>,
    /// The bytes from the start of one element to the next.
    stride: Option<u32>,
}

impl Verify for ArrayType<'_> {
    fn verify(self) -> Result {
        ensure!(self.num_elements() > 0, "an array needs at least one element");
        verify_elements(self.element_type(), self.stride())
    }
}

/// An array whose length is known only at run time.
#[type_def(
    mnemonic = "rtarray",
    format = "`<` $element_type (`,` `stride` `` `=` `` $stride^)? `>`",
    verify,
    context = element_type
)]
pub struct RuntimeArrayType<'c> {
    /// The type of each element.
    element_type: Type<'c>,
    /// The bytes from the start of one element to the next.
    stride: Option<u32>,
}

impl Verify for RuntimeArrayType<'_> {
    fn verify(self) -> Result {
        verify_elements(self.element_type(), self.stride())
    }
}

/// A pointer to a value of a known type.
#[type_def(mnemonic = "ptr", verify, context = pointee)]
pub struct PointerType<'c> {
    /// The type of the value.
    pointee: Type<'c>,
    /// The memory that the value is in.
    storage_class: StorageClass,
}

impl Verify for PointerType<'_> {
    fn verify(self) -> Result {
        verify_part(self.pointee())
    }
}

/// A texture, or another array of texels.
#[type_def(verify, context = element_type)]
pub struct ImageType<'c> {
    /// The type of the components that reading gives.
    element_type: Type<'c>,
    /// Its shape.
    dim: Dim,
    /// Whether it holds depths.
    depth: ImageDepth,
    /// Whether it has layers.
    arrayed: ImageArrayed,
    /// Whether a texel has several samples.
    sampling: ImageSampling,
    /// Whether it is read through a sampler.
    sampler_use: ImageSamplerUse,
    /// How a texel is stored.
    format: ImageFormat,
}

impl Verify for ImageType<'_> {
    fn verify(self) -> Result {
        verify_part(self.element_type())
    }
}

/// An image together with a sampler.
#[type_def(format = "`<` qualified($image) `>`", verify, context = image)]
pub struct SampledImageType<'c> {
    /// The image.
    image: ImageType<'c>,
}

impl Verify for SampledImageType<'_> {
    fn verify(self) -> Result {
        let dim = self.image().dim();
        ensure!(
            !matches!(dim, Dim::Buffer | Dim::SubpassData),
            "a `{dim}` image cannot be sampled"
        );
        Ok(())
    }
}

/// A matrix of floats, with 2 to 4 rows and 2 to 4 columns.
#[type_def(
    format = "`<` custom<Count>($num_columns) $column_type `>`",
    verify,
    context = column_type
)]
pub struct MatrixType<'c> {
    /// How many columns there are.
    num_columns: u32,
    /// The type of each.
    column_type: VectorType<'c>,
}

impl Verify for MatrixType<'_> {
    fn verify(self) -> Result {
        let (count, column) = (self.num_columns(), self.column_type());
        ensure!(matches!(count, 2..=4), "a matrix has 2, 3 or 4 columns, not {count}");
        ensure!(
            matches!(column.shape(), [2..=4]) && column.element_type().is_float(),
            "a matrix's column is a vector of 2, 3 or 4 floats, not `{column}`"
        );
        Ok(())
    }
}

/// A matrix that the invocations of a scope hold and multiply together.
#[type_def(
    mnemonic = "coopmatrix",
    format = "`<` custom<Shape>($shape) `` $element_type `,` $scope `,` $usage `>`",
    verify,
    interfaces(Shaped),
    context = element_type
)]
pub struct CooperativeMatrixType<'c> {
    /// The numbers of rows and columns.
    shape: &'c [i64],
    /// The type of each element.
    element_type: Type<'c>,
    /// Which invocations share it.
    scope: Scope,
    /// Its place in a multiplication.
    usage: CooperativeMatrixUse,
}

fn parse_shape(parser: &mut Parser<'_, '_>) -> Result<Vec<i64>> {
    parser.dimensions()
}

fn print_shape(printer: &mut Printer<'_, '_>, shape: &[i64]) {
    shape.iter().for_each(|&size| _ = printer.integer(size).text("x"));
}

impl Verify for CooperativeMatrixType<'_> {
    fn verify(self) -> Result {
        let shape = self.shape();
        ensure!(
            shape.len() == 2 && shape.iter().all(|&size| u32::try_from(size).is_ok()),
            "a cooperative matrix needs numbers of rows and columns that fit 32 bits: `8x16x`"
        );
        verify_part(self.element_type())
    }
}

impl<'c> Shaped<'c> for CooperativeMatrixType<'c> {
    fn element_type(self) -> Type<'c> {
        self.element_type()
    }

    fn ranked_shape(self) -> Option<&'c [i64]> {
        Some(self.shape())
    }

    fn clone_with(self, shape: Option<&[i64]>, element_type: Type<'c>) -> Result<ShapedType<'c>> {
        let shape = shape.unwrap_or(self.shape());
        Self::get_checked(shape, element_type, self.scope(), self.usage())
            .map(|ty| ty.as_type().cast())
    }
}

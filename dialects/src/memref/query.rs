//! What a memref knows of itself.

use super::canonicalize::*;
use super::*;
use crate::arith::{ConstantOp, constant_i64};

/// The size of one dimension.
#[op(
    format = "attr-dict $source `,` $index `:` type($source)",
    result_name = "dim",
    traits(NoMemoryEffect),
    interfaces(ConditionallySpeculatable),
    fold,
    verify
)]
pub struct DimOp<'c> {
    /// The buffer.
    source: Operand<BaseMemRefType<'c>>,
    /// Which dimension. Behaviour is undefined if there is no such.
    index: Operand<Index>,
    /// Its size.
    result: Output<Index>,
}

impl<'c> DimOp<'c> {
    /// Makes the op, and a constant for `dimension`.
    pub fn at(builder: &mut Builder<'_, 'c>, source: Value, dimension: usize) -> Self {
        let index = ConstantOp::index(builder, dimension as i64).result(builder);
        Self::build(builder, source, index)
    }

    /// The dimension, if it is a constant that the source is known to have.
    pub fn dimension(self, ir: &Ir<'c>) -> Option<usize> {
        let dimension = usize::try_from(constant_i64(ir, self.index(ir))?).ok()?;
        (dimension < self.source(ir).ty(ir).cast::<ShapedType>().rank()?).then_some(dimension)
    }
}

/// The size of each dimension of a ranked memref, with a [`DimOp`] for each that is dynamic.
pub fn sizes_of(builder: &mut Builder<'_, '_>, memref: Value) -> Result<Vec<MixedIndex>> {
    let shape = expect_memref(builder, memref)?.shape();
    let size = |(dimension, &size): (usize, &i64)| match size {
        DYNAMIC => MixedIndex::Dynamic(DimOp::at(builder, memref, dimension).result(builder)),
        _ => MixedIndex::Static(size),
    };
    Ok(shape.iter().enumerate().map(size).collect())
}

impl<'c> VerifyOp<'c> for DimOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let ty = self.source(ir).ty(ir).cast::<ShapedType>();
        ensure!(ty.rank() != Some(0), "needs a memref that has dimensions, not `{ty}`");
        Ok(())
    }
}

impl<'c> ConditionallySpeculatable<'c> for DimOp<'c> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        self.dimension(ir).is_some()
    }
}

/// The number of dimensions.
#[op(format = "$memref attr-dict `:` type($memref)", traits(Pure, AbsorbsCasts), fold)]
pub struct RankOp<'c> {
    /// The buffer.
    memref: Operand<BaseMemRefType<'c>>,
    /// Its rank.
    result: Output<Index>,
}

/// The address of the base of a buffer's memory, from which its offset counts.
#[op(
    format = "$source `:` type($source) `->` type($address) attr-dict",
    result_name = "intptr",
    traits(Pure, AbsorbsCasts)
)]
pub struct ExtractAlignedPointerAsIndexOp<'c> {
    /// The buffer.
    source: Operand<BaseMemRefType<'c>>,
    /// The address.
    address: Output<Index>,
}

/// Takes a memref apart, into what a [`ReinterpretCastOp`] would put together again.
#[op(
    format = "$source `:` type($source) `->` type(results) attr-dict",
    traits(Pure, SameVariadicResultSize),
    interfaces(ViewLike),
    patterns(use_static_metadata),
    infer
)]
pub struct ExtractStridedMetadataOp<'c> {
    /// The buffer.
    source: Operand<StridedMemRef>,
    /// The base of its memory, as a memref of rank 0.
    base_buffer: Output<MemRefType<'c>>,
    /// The place of its first element.
    offset: Output<Index>,
    /// The size of each dimension.
    sizes: Vec<Output<Index>>,
    /// The stride of each.
    strides: Vec<Output<Index>>,
}

impl<'c> InferTypes<'c> for ExtractStridedMetadataOp<'c> {
    fn infer_types(self, ir: &Ir<'c>) -> Result<Vec<Type<'c>>> {
        let source = expect_memref(ir, self.source(ir))?;
        let mut types = vec![Index::build(ir.context()); 2 + 2 * source.shape().len()];
        types[0] = plain(&[], source)?.into();
        Ok(types)
    }
}

impl<'c> ViewLike<'c> for ExtractStridedMetadataOp<'c> {}

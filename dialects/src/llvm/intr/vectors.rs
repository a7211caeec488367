//! Reducing, cutting and joining vectors, and vectors that hold matrices.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group VectorIntrinsics {
        ops: [
            ReduceAddOp, ReduceMulOp, ReduceAndOp, ReduceOrOp, ReduceXorOp, ReduceSMaxOp,
            ReduceSMinOp, ReduceUMaxOp, ReduceUMinOp, ReduceFAddOp, ReduceFMulOp, ReduceFMaxOp,
            ReduceFMinOp, ReduceFMaximumOp, ReduceFMinimumOp, VScaleOp, StepVectorOp,
            VectorInsertOp, VectorExtractOp, VectorInterleave2Op, VectorDeinterleave2Op,
            MatrixColumnMajorLoadOp, MatrixColumnMajorStoreOp, MatrixMultiplyOp, MatrixTransposeOp,
        ],
    }
}

/// Combines the lanes of a vector into one value.
#[op_shape(prefix = "intr.vector.reduce.", traits(Pure, SameOperandsAndResultElementType))]
pub struct Reduction<'c> {
    /// The value.
    result: Output<LlvmType>,
}

/// A reduction of integers.
#[op_shape(shape = Reduction)]
pub struct IntegerReduction<'c> {
    /// The lanes.
    vector: Operand<Lanes<SignlessInteger>>,
}

/// Finds an extreme among floats.
#[op_shape(
    shape = Reduction,
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
)]
pub struct FloatExtreme<'c> {
    /// The lanes.
    vector: Operand<Lanes<AnyFloat>>,
    /// What may be assumed of the floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
}

/// A reduction of floats, in order unless the flags allow another.
#[op_shape(shape = Reduction)]
pub struct OrderedReduction<'c> {
    /// What comes before the first lane.
    start: Operand<AnyFloat>,
    /// The lanes.
    vector: Operand<Lanes<AnyFloat>>,
    /// What may be assumed of the floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
}

/// The sum of the lanes.
#[op(shape = IntegerReduction, mnemonic = "add")]
pub struct ReduceAddOp<'c>;

/// The product of the lanes.
#[op(shape = IntegerReduction, mnemonic = "mul")]
pub struct ReduceMulOp<'c>;

/// The bits that are set in every lane.
#[op(shape = IntegerReduction, mnemonic = "and")]
pub struct ReduceAndOp<'c>;

/// The bits that are set in any lane.
#[op(shape = IntegerReduction, mnemonic = "or")]
pub struct ReduceOrOp<'c>;

/// The bits that are set in an odd number of lanes.
#[op(shape = IntegerReduction, mnemonic = "xor")]
pub struct ReduceXorOp<'c>;

/// The largest lane, read as signed.
#[op(shape = IntegerReduction, mnemonic = "smax")]
pub struct ReduceSMaxOp<'c>;

/// The smallest lane, read as signed.
#[op(shape = IntegerReduction, mnemonic = "smin")]
pub struct ReduceSMinOp<'c>;

/// The largest lane, read as unsigned.
#[op(shape = IntegerReduction, mnemonic = "umax")]
pub struct ReduceUMaxOp<'c>;

/// The smallest lane, read as unsigned.
#[op(shape = IntegerReduction, mnemonic = "umin")]
pub struct ReduceUMinOp<'c>;

/// The sum of the lanes.
#[op(shape = OrderedReduction, mnemonic = "fadd")]
pub struct ReduceFAddOp<'c>;

/// The product of the lanes.
#[op(shape = OrderedReduction, mnemonic = "fmul")]
pub struct ReduceFMulOp<'c>;

/// The largest lane that is not NaN.
#[op(shape = FloatExtreme, mnemonic = "fmax")]
pub struct ReduceFMaxOp<'c>;

/// The smallest lane that is not NaN.
#[op(shape = FloatExtreme, mnemonic = "fmin")]
pub struct ReduceFMinOp<'c>;

/// The largest lane, or NaN if one is.
#[op(shape = FloatExtreme, mnemonic = "fmaximum")]
pub struct ReduceFMaximumOp<'c>;

/// The smallest lane, or NaN if one is.
#[op(shape = FloatExtreme, mnemonic = "fminimum")]
pub struct ReduceFMinimumOp<'c>;

/// The factor in the size of scalable vectors.
#[op(mnemonic = "intr.vscale")]
pub struct VScaleOp<'c> {
    /// The factor.
    result: Output<LlvmType>,
}

/// The vector whose lanes count up from 0.
#[op(mnemonic = "intr.stepvector", format = "attr-dict `:` type($result)", traits(Pure))]
pub struct StepVectorOp<'c> {
    /// The vector.
    result: Output<Lanes<SignlessInteger>>,
}

/// Gives a vector with a run of lanes replaced.
#[op(
    mnemonic = "intr.vector.insert",
    format = "$part `,` $whole `[` $pos `]` attr-dict `:` type($part) `into` type($result)",
    traits(Pure),
    verify
)]
pub struct VectorInsertOp<'c> {
    /// The vector before.
    whole: Operand<LlvmVector>,
    /// The new lanes.
    part: Operand<LlvmVector>,
    /// The index of the first.
    pos: u64,
    /// The vector after.
    #[field(same_as = whole)]
    result: Output,
}

impl<'c> VerifyOp<'c> for VectorInsertOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_part(self.whole(ir).ty(ir).cast(), self.part(ir).ty(ir).cast())
    }
}

/// Reads a run of lanes.
#[op(
    mnemonic = "intr.vector.extract",
    format = "$whole `[` $pos `]` attr-dict `:` type($result) `from` type($whole)",
    traits(Pure),
    verify
)]
pub struct VectorExtractOp<'c> {
    /// The vector.
    whole: Operand<LlvmVector>,
    /// The index of the first.
    pos: u64,
    /// The lanes.
    result: Output<LlvmVector>,
}

impl<'c> VerifyOp<'c> for VectorExtractOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_part(self.whole(ir).ty(ir).cast(), self.result(ir).ty(ir).cast())
    }
}

fn verify_part(whole: VectorType<'_>, part: VectorType<'_>) -> Result {
    for ty in [whole, part] {
        let width = ty.element_type().int_or_float_width().unwrap_or_default();
        ensure!(
            ty.shape()[0].saturating_mul(width.into()) <= 1 << 17,
            "cannot take `{ty}`, which has more than 2^17 bits"
        );
    }
    ensure!(
        whole.is_scalable() || !part.is_scalable(),
        "cannot have the scalable `{part}` as a part of `{whole}`"
    );
    Ok(())
}

/// Takes lanes from two vectors in turn.
#[op(mnemonic = "intr.vector.interleave2", traits(Pure))]
pub struct VectorInterleave2Op<'c> {
    /// The lanes for the even places.
    even: Operand<LlvmVector>,
    /// Those for the odd ones.
    #[field(same_as = even)]
    odd: Operand,
    /// All of them.
    #[field(from = even, via = doubled)]
    result: Output,
}

fn doubled(ty: Type<'_>) -> Option<Type<'_>> {
    let (lanes, is_scalable) = lanes_of(ty)?;
    let doubled = VectorType::get_with_checked(
        &[lanes.checked_mul(2)?],
        ty.element_type_or_self(),
        &[is_scalable],
    );
    doubled.ok().map(Into::into)
}

/// Gives a struct of the even and the odd lanes of a vector.
#[op(mnemonic = "intr.vector.deinterleave2", traits(Pure))]
pub struct VectorDeinterleave2Op<'c> {
    /// The vector.
    vector: Operand<LlvmVector>,
    /// The struct.
    result: Output<LlvmType>,
}

/// Reads a matrix, column by column.
#[op(
    mnemonic = "intr.matrix.column.major.load",
    format = "$data `,` `<` `stride` `=` $stride `>` attr-dict
        `:` type($result) `from` type($data) `stride` type($stride)"
)]
pub struct MatrixColumnMajorLoadOp<'c> {
    /// The first element.
    data: Operand<Pointer>,
    /// The elements from one column to the next.
    stride: Operand<SignlessInteger>,
    /// Whether it must be carried out as it is written.
    #[field(name = "isVolatile")]
    is_volatile: bool,
    /// The number of rows.
    rows: u32,
    /// The number of columns.
    columns: u32,
    /// The matrix.
    result: Output<LlvmVector>,
}

/// Writes a matrix, column by column.
#[op(
    mnemonic = "intr.matrix.column.major.store",
    format = "$matrix `,` $data `,` `<` `stride` `=` $stride `>` attr-dict
        `:` type($matrix) `to` type($data) `stride` type($stride)"
)]
pub struct MatrixColumnMajorStoreOp<'c> {
    /// The matrix.
    matrix: Operand<LlvmVector>,
    /// The first element.
    data: Operand<Pointer>,
    /// The elements from one column to the next.
    stride: Operand<SignlessInteger>,
    /// Whether it must be carried out as it is written.
    #[field(name = "isVolatile")]
    is_volatile: bool,
    /// The number of rows.
    rows: u32,
    /// The number of columns.
    columns: u32,
}

/// The product of two matrices.
#[op(
    mnemonic = "intr.matrix.multiply",
    format = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)"
)]
pub struct MatrixMultiplyOp<'c> {
    /// The left one.
    lhs: Operand<LlvmVector>,
    /// The right one.
    rhs: Operand<LlvmVector>,
    /// The rows of the left one.
    lhs_rows: u32,
    /// Its columns, and the rows of the right one.
    lhs_columns: u32,
    /// The columns of the right one.
    rhs_columns: u32,
    /// The product.
    result: Output<LlvmVector>,
}

/// Exchanges the rows and columns of a matrix.
#[op(
    mnemonic = "intr.matrix.transpose",
    format = "$matrix attr-dict `:` type($matrix) `into` type($result)"
)]
pub struct MatrixTransposeOp<'c> {
    /// The matrix.
    matrix: Operand<LlvmVector>,
    /// The number of rows.
    rows: u32,
    /// The number of columns.
    columns: u32,
    /// Its transpose.
    result: Output<LlvmVector>,
}

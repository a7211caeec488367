//! Instructions for those lanes that a mask selects and that lie below a length. The other lanes
//! of a result are poison.

use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group PredicatedIntrinsics {
        ops: [
            VpAddOp, VpSubOp, VpMulOp, VpAShrOp, VpLShrOp, VpShlOp, VpOrOp, VpAndOp, VpXorOp,
            VpSMaxOp, VpSMinOp, VpUMaxOp, VpUMinOp, VpSDivOp, VpUDivOp, VpSRemOp, VpURemOp,
            VpFAddOp, VpFSubOp, VpFMulOp, VpFDivOp, VpFRemOp, VpFMulAddOp, VpFmaOp, VpTruncOp,
            VpZExtOp, VpSExtOp, VpUIToFPOp, VpSIToFPOp, VpIntToPtrOp, VpFNegOp, VpFPTruncOp,
            VpFPExtOp, VpFPToUIOp, VpFPToSIOp, VpPtrToIntOp, VpReduceAddOp, VpReduceMulOp,
            VpReduceAndOp, VpReduceOrOp, VpReduceXorOp, VpReduceSMaxOp, VpReduceSMinOp,
            VpReduceUMaxOp, VpReduceUMinOp, VpReduceFAddOp, VpReduceFMulOp, VpReduceFMaxOp,
            VpReduceFMinOp, VpSelectOp, VpMergeOp, VpLoadOp, VpStoreOp, VpStridedLoadOp,
            VpStridedStoreOp,
        ],
    }
}

/// An op on one vector of `T`.
#[op_shape(prefix = "intr.vp.", traits(Pure))]
pub struct VpUnary<'c, T> {
    /// The operand.
    value: Operand<Lanes<T>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The result.
    result: Output<LlvmType>,
}

/// An op on two vectors of `T`.
#[op_shape(prefix = "intr.vp.", traits(NoMemoryEffect))]
pub struct VpBinary<'c, T = SignlessInteger> {
    /// The left operand.
    lhs: Operand<Lanes<T>>,
    /// The right operand.
    rhs: Operand<Lanes<T>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The result.
    result: Output<LlvmType>,
}

/// An op on two vectors of `T` that is defined for all values, as a division of integers is not.
#[op_shape(shape = VpBinary<T>, traits(Pure))]
pub struct VpTotal<'c, T = SignlessInteger>;

/// `lhs * rhs + addend`
#[op_shape(prefix = "intr.vp.", traits(Pure))]
pub struct VpMultiplyAdd<'c> {
    /// The first factor.
    lhs: Operand<Lanes<AnyFloat>>,
    /// The second.
    rhs: Operand<Lanes<AnyFloat>>,
    /// What is added to the product.
    addend: Operand<Lanes<AnyFloat>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The result.
    result: Output<LlvmType>,
}

/// Combines a first value and the lanes that take part.
#[op_shape(prefix = "intr.vp.reduce.", traits(Pure))]
pub struct VpReduction<'c, T = SignlessInteger> {
    /// The first value.
    start: Operand<T>,
    /// The lanes.
    vector: Operand<Lanes<T>>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The result.
    result: Output<LlvmType>,
}

/// Chooses each lane from one of two vectors.
#[op_shape(prefix = "intr.vp.", traits(Pure))]
pub struct VpChoice<'c> {
    /// What decides.
    condition: Operand<Lanes<I1>>,
    /// The lanes where it holds.
    true_value: Operand<LlvmVector>,
    /// The others.
    false_value: Operand<LlvmVector>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The result.
    result: Output<LlvmType>,
}

/// The predicated [`AddOp`].
#[op(shape = VpTotal, mnemonic = "add")]
pub struct VpAddOp<'c>;

/// The predicated [`SubOp`].
#[op(shape = VpTotal, mnemonic = "sub")]
pub struct VpSubOp<'c>;

/// The predicated [`MulOp`].
#[op(shape = VpTotal, mnemonic = "mul")]
pub struct VpMulOp<'c>;

/// The predicated [`AShrOp`].
#[op(shape = VpTotal, mnemonic = "ashr")]
pub struct VpAShrOp<'c>;

/// The predicated [`LShrOp`].
#[op(shape = VpTotal, mnemonic = "lshr")]
pub struct VpLShrOp<'c>;

/// The predicated [`ShlOp`].
#[op(shape = VpTotal, mnemonic = "shl")]
pub struct VpShlOp<'c>;

/// The predicated [`OrOp`].
#[op(shape = VpTotal, mnemonic = "or")]
pub struct VpOrOp<'c>;

/// The predicated [`AndOp`].
#[op(shape = VpTotal, mnemonic = "and")]
pub struct VpAndOp<'c>;

/// The predicated [`XorOp`].
#[op(shape = VpTotal, mnemonic = "xor")]
pub struct VpXorOp<'c>;

/// The predicated [`SMaxOp`](super::SMaxOp).
#[op(shape = VpTotal, mnemonic = "smax")]
pub struct VpSMaxOp<'c>;

/// The predicated [`SMinOp`](super::SMinOp).
#[op(shape = VpTotal, mnemonic = "smin")]
pub struct VpSMinOp<'c>;

/// The predicated [`UMaxOp`](super::UMaxOp).
#[op(shape = VpTotal, mnemonic = "umax")]
pub struct VpUMaxOp<'c>;

/// The predicated [`UMinOp`](super::UMinOp).
#[op(shape = VpTotal, mnemonic = "umin")]
pub struct VpUMinOp<'c>;

/// The predicated [`SDivOp`].
#[op(shape = VpBinary, mnemonic = "sdiv")]
pub struct VpSDivOp<'c>;

/// The predicated [`UDivOp`].
#[op(shape = VpBinary, mnemonic = "udiv")]
pub struct VpUDivOp<'c>;

/// The predicated [`SRemOp`].
#[op(shape = VpBinary, mnemonic = "srem")]
pub struct VpSRemOp<'c>;

/// The predicated [`URemOp`].
#[op(shape = VpBinary, mnemonic = "urem")]
pub struct VpURemOp<'c>;

/// The predicated [`FAddOp`].
#[op(shape = VpTotal<AnyFloat>, mnemonic = "fadd")]
pub struct VpFAddOp<'c>;

/// The predicated [`FSubOp`].
#[op(shape = VpTotal<AnyFloat>, mnemonic = "fsub")]
pub struct VpFSubOp<'c>;

/// The predicated [`FMulOp`].
#[op(shape = VpTotal<AnyFloat>, mnemonic = "fmul")]
pub struct VpFMulOp<'c>;

/// The predicated [`FDivOp`].
#[op(shape = VpTotal<AnyFloat>, mnemonic = "fdiv")]
pub struct VpFDivOp<'c>;

/// The predicated [`FRemOp`].
#[op(shape = VpTotal<AnyFloat>, mnemonic = "frem")]
pub struct VpFRemOp<'c>;

/// The predicated [`FMulAddOp`](super::FMulAddOp).
#[op(shape = VpMultiplyAdd, mnemonic = "fmuladd")]
pub struct VpFMulAddOp<'c>;

/// The predicated [`FmaOp`](super::FmaOp).
#[op(shape = VpMultiplyAdd, mnemonic = "fma")]
pub struct VpFmaOp<'c>;

/// The predicated [`TruncOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "trunc")]
pub struct VpTruncOp<'c>;

/// The predicated [`ZExtOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "zext")]
pub struct VpZExtOp<'c>;

/// The predicated [`SExtOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "sext")]
pub struct VpSExtOp<'c>;

/// The predicated [`UIToFPOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "uitofp")]
pub struct VpUIToFPOp<'c>;

/// The predicated [`SIToFPOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "sitofp")]
pub struct VpSIToFPOp<'c>;

/// The predicated [`IntToPtrOp`].
#[op(shape = VpUnary<SignlessInteger>, mnemonic = "inttoptr")]
pub struct VpIntToPtrOp<'c>;

/// The predicated [`FNegOp`].
#[op(shape = VpUnary<AnyFloat>, mnemonic = "fneg")]
pub struct VpFNegOp<'c>;

/// The predicated [`FPTruncOp`].
#[op(shape = VpUnary<AnyFloat>, mnemonic = "fptrunc")]
pub struct VpFPTruncOp<'c>;

/// The predicated [`FPExtOp`].
#[op(shape = VpUnary<AnyFloat>, mnemonic = "fpext")]
pub struct VpFPExtOp<'c>;

/// The predicated [`FPToUIOp`].
#[op(shape = VpUnary<AnyFloat>, mnemonic = "fptoui")]
pub struct VpFPToUIOp<'c>;

/// The predicated [`FPToSIOp`].
#[op(shape = VpUnary<AnyFloat>, mnemonic = "fptosi")]
pub struct VpFPToSIOp<'c>;

/// The predicated [`PtrToIntOp`].
#[op(shape = VpUnary<Pointer>, mnemonic = "ptrtoint")]
pub struct VpPtrToIntOp<'c>;

/// The sum of the lanes.
#[op(shape = VpReduction, mnemonic = "add")]
pub struct VpReduceAddOp<'c>;

/// The product of the lanes.
#[op(shape = VpReduction, mnemonic = "mul")]
pub struct VpReduceMulOp<'c>;

/// The bits that are set in every lane.
#[op(shape = VpReduction, mnemonic = "and")]
pub struct VpReduceAndOp<'c>;

/// The bits that are set in any lane.
#[op(shape = VpReduction, mnemonic = "or")]
pub struct VpReduceOrOp<'c>;

/// The bits that are set in an odd number of lanes.
#[op(shape = VpReduction, mnemonic = "xor")]
pub struct VpReduceXorOp<'c>;

/// The largest lane, read as signed.
#[op(shape = VpReduction, mnemonic = "smax")]
pub struct VpReduceSMaxOp<'c>;

/// The smallest lane, read as signed.
#[op(shape = VpReduction, mnemonic = "smin")]
pub struct VpReduceSMinOp<'c>;

/// The largest lane, read as unsigned.
#[op(shape = VpReduction, mnemonic = "umax")]
pub struct VpReduceUMaxOp<'c>;

/// The smallest lane, read as unsigned.
#[op(shape = VpReduction, mnemonic = "umin")]
pub struct VpReduceUMinOp<'c>;

/// The sum of the lanes.
#[op(shape = VpReduction<AnyFloat>, mnemonic = "fadd")]
pub struct VpReduceFAddOp<'c>;

/// The product of the lanes.
#[op(shape = VpReduction<AnyFloat>, mnemonic = "fmul")]
pub struct VpReduceFMulOp<'c>;

/// The largest lane that is not NaN.
#[op(shape = VpReduction<AnyFloat>, mnemonic = "fmax")]
pub struct VpReduceFMaxOp<'c>;

/// The smallest lane that is not NaN.
#[op(shape = VpReduction<AnyFloat>, mnemonic = "fmin")]
pub struct VpReduceFMinOp<'c>;

/// Gives poison from the length on.
#[op(shape = VpChoice, mnemonic = "select")]
pub struct VpSelectOp<'c>;

/// Gives the lanes of `false_value` from the length on.
#[op(shape = VpChoice, mnemonic = "merge")]
pub struct VpMergeOp<'c>;

/// Reads lanes from consecutive addresses.
#[op(mnemonic = "intr.vp.load")]
pub struct VpLoadOp<'c> {
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The vector.
    result: Output<LlvmType>,
}

/// Writes lanes to consecutive addresses.
#[op(mnemonic = "intr.vp.store")]
pub struct VpStoreOp<'c> {
    /// The vector.
    value: Operand<LlvmVector>,
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
}

/// Reads lanes from evenly spaced addresses.
#[op(mnemonic = "intr.experimental.vp.strided.load")]
pub struct VpStridedLoadOp<'c> {
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The bytes from one lane to the next.
    stride: Operand<SignlessInteger>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
    /// The vector.
    result: Output<LlvmType>,
}

/// Writes lanes to evenly spaced addresses.
#[op(mnemonic = "intr.experimental.vp.strided.store")]
pub struct VpStridedStoreOp<'c> {
    /// The vector.
    value: Operand<LlvmVector>,
    /// The address of the first lane.
    ptr: Operand<Pointer>,
    /// The bytes from one lane to the next.
    stride: Operand<SignlessInteger>,
    /// The lanes that take part.
    mask: Operand<Lanes<I1>>,
    /// The number of lanes, from the first on, that may take part.
    length: Operand<I32>,
}

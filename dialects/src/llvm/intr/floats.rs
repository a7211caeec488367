//! Functions of floats, lane by lane for vectors.

use super::LikeCall;
use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group FloatIntrinsics {
        ops: [
            FAbsOp, SqrtOp, ExpOp, Exp2Op, Exp10Op, LogOp, Log2Op, Log10Op, SinOp, CosOp, TanOp,
            AsinOp, AcosOp, AtanOp, SinhOp, CoshOp, TanhOp, CeilOp, FloorOp, FTruncOp, RoundOp,
            RoundEvenOp, RintOp, NearbyIntOp, CopySignOp, PowOp, Atan2Op, MaxNumOp, MinNumOp,
            MaximumOp, MinimumOp, FmaOp, FMulAddOp, LdexpOp, PowIOp, LroundOp, LrintOp, LlrintOp,
            LlroundOp, FrexpOp, SinCosOp, IsFPClassOp,
        ],
    }
}

/// A function of floats that takes flags.
#[op_shape(shape = LikeCall)]
pub struct FloatFunction<'c> {
    /// What may be assumed of the floats.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
}

/// A function of one float.
#[op_shape(shape = FloatFunction, traits(SameOperandsAndResultType))]
pub struct UnaryFloat<'c> {
    /// The argument.
    value: Operand<Floats>,
}

/// A function of two floats.
#[op_shape(shape = FloatFunction, traits(SameOperandsAndResultType))]
pub struct BinaryFloat<'c> {
    /// The first argument.
    lhs: Operand<Floats>,
    /// The second.
    rhs: Operand<Floats>,
}

/// `lhs * rhs + addend`
#[op_shape(shape = BinaryFloat)]
pub struct MultiplyAdd<'c> {
    /// What is added to the product.
    addend: Operand<Floats>,
}

/// A function of a float and an integer.
#[op_shape(shape = FloatFunction)]
pub struct WithExponent<'c> {
    /// The float.
    value: Operand<Floats>,
    /// The integer.
    exponent: Operand<SignlessInteger>,
}

/// Rounds a float to an integer type.
#[op_shape(shape = LikeCall)]
pub struct ToInteger<'c, T = Floats> {
    /// The float.
    value: Operand<T>,
}

/// The magnitude.
#[op(shape = UnaryFloat, mnemonic = "fabs")]
pub struct FAbsOp<'c>;

/// The square root.
#[op(shape = UnaryFloat)]
pub struct SqrtOp<'c>;

/// e to the power of the argument.
#[op(shape = UnaryFloat)]
pub struct ExpOp<'c>;

/// 2 to the power of the argument.
#[op(shape = UnaryFloat)]
pub struct Exp2Op<'c>;

/// 10 to the power of the argument.
#[op(shape = UnaryFloat)]
pub struct Exp10Op<'c>;

/// The natural logarithm.
#[op(shape = UnaryFloat)]
pub struct LogOp<'c>;

/// The logarithm to base 2.
#[op(shape = UnaryFloat)]
pub struct Log2Op<'c>;

/// The logarithm to base 10.
#[op(shape = UnaryFloat)]
pub struct Log10Op<'c>;

/// The sine.
#[op(shape = UnaryFloat)]
pub struct SinOp<'c>;

/// The cosine.
#[op(shape = UnaryFloat)]
pub struct CosOp<'c>;

/// The tangent.
#[op(shape = UnaryFloat)]
pub struct TanOp<'c>;

/// The inverse sine.
#[op(shape = UnaryFloat)]
pub struct AsinOp<'c>;

/// The inverse cosine.
#[op(shape = UnaryFloat)]
pub struct AcosOp<'c>;

/// The inverse tangent.
#[op(shape = UnaryFloat)]
pub struct AtanOp<'c>;

/// The hyperbolic sine.
#[op(shape = UnaryFloat)]
pub struct SinhOp<'c>;

/// The hyperbolic cosine.
#[op(shape = UnaryFloat)]
pub struct CoshOp<'c>;

/// The hyperbolic tangent.
#[op(shape = UnaryFloat)]
pub struct TanhOp<'c>;

/// Rounds up to a whole number.
#[op(shape = UnaryFloat)]
pub struct CeilOp<'c>;

/// Rounds down to a whole number.
#[op(shape = UnaryFloat)]
pub struct FloorOp<'c>;

/// Rounds toward zero to a whole number.
#[op(shape = UnaryFloat, mnemonic = "trunc")]
pub struct FTruncOp<'c>;

/// Rounds to the nearest whole number, and a tie away from zero.
#[op(shape = UnaryFloat)]
pub struct RoundOp<'c>;

/// Rounds to the nearest whole number, and a tie to the even one.
#[op(shape = UnaryFloat, mnemonic = "roundeven")]
pub struct RoundEvenOp<'c>;

/// Rounds to a whole number in the current mode.
#[op(shape = UnaryFloat)]
pub struct RintOp<'c>;

/// Rounds to a whole number in the current mode, without the inexact exception.
#[op(shape = UnaryFloat, mnemonic = "nearbyint")]
pub struct NearbyIntOp<'c>;

/// The magnitude of the first with the sign of the second.
#[op(shape = BinaryFloat, mnemonic = "copysign")]
pub struct CopySignOp<'c>;

/// The first to the power of the second.
#[op(shape = BinaryFloat)]
pub struct PowOp<'c>;

/// The angle of the point whose y is the first and whose x is the second.
#[op(shape = BinaryFloat)]
pub struct Atan2Op<'c>;

/// The larger one, or the other if one is NaN.
#[op(shape = BinaryFloat, mnemonic = "maxnum")]
pub struct MaxNumOp<'c>;

/// The smaller one, or the other if one is NaN.
#[op(shape = BinaryFloat, mnemonic = "minnum")]
pub struct MinNumOp<'c>;

/// The larger one, or NaN if one is.
#[op(shape = BinaryFloat)]
pub struct MaximumOp<'c>;

/// The smaller one, or NaN if one is.
#[op(shape = BinaryFloat)]
pub struct MinimumOp<'c>;

/// Multiplies and adds, and rounds once.
#[op(shape = MultiplyAdd)]
pub struct FmaOp<'c>;

/// Multiplies and adds, and rounds once or twice, whichever is faster.
#[op(shape = MultiplyAdd, mnemonic = "fmuladd")]
pub struct FMulAddOp<'c>;

/// Multiplies by a power of two.
#[op(shape = WithExponent)]
pub struct LdexpOp<'c>;

/// Raises to a whole power.
#[op(shape = WithExponent, mnemonic = "powi")]
pub struct PowIOp<'c>;

/// Rounds a tie away from zero, as C's `lround`.
#[op(shape = ToInteger)]
pub struct LroundOp<'c>;

/// Rounds in the current mode, as C's `lrint`.
#[op(shape = ToInteger)]
pub struct LrintOp<'c>;

/// Rounds in the current mode, as C's `llrint`.
#[op(shape = ToInteger)]
pub struct LlrintOp<'c>;

/// Rounds a tie away from zero, as C's `llround`.
#[op(shape = ToInteger<LlvmFloat>)]
pub struct LlroundOp<'c>;

/// Gives a struct of the fraction and the exponent of a float.
#[op(shape = FloatFunction)]
pub struct FrexpOp<'c> {
    /// The float.
    value: Operand<Floats>,
}

/// Gives a struct of the sine and the cosine.
#[op(shape = FloatFunction, mnemonic = "sincos", verify)]
pub struct SinCosOp<'c> {
    /// The angle.
    value: Operand<Floats>,
}

impl<'c> VerifyOp<'c> for SinCosOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let (ty, body) =
            (self.value(ir).ty(ir), self.result(ir).ty(ir).dyn_cast().and_then(StructType::body));
        ensure!(
            body.is_some_and(|body| body.elements == [ty; 2]),
            "must give a struct of two `{ty}`"
        );
        Ok(())
    }
}

/// Whether a float is in one of some classes, such as the NaNs and the subnormals.
#[op(mnemonic = "intr.is.fpclass", traits(Pure))]
pub struct IsFPClassOp<'c> {
    /// The float.
    value: Operand<Floats>,
    /// A bit for each class.
    #[field(name = "bit")]
    classes: u32,
    /// Whether it is.
    result: Output<LlvmType>,
}

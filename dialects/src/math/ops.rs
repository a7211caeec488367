//! The ops. All of them are pure, and work element by element on vectors and tensors.

use super::fold::*;
use crate::arith::fold::binary;
use crate::arith::{
    BoolLike, FastMathFlags, FloatBinary, FloatLike, FloatUnary, IntegerBinary, IntegerLike,
};
use dialekt::number::RoundingMode::*;
use dialekt::prelude::*;

/// An op of one integer operand and a result of its type.
#[op_shape(
    format = "$operand attr-dict `:` type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct IntegerUnary<'c> {
    /// The operand.
    operand: Operand<IntegerLike>,
    /// The result.
    result: Output<IntegerLike>,
}

/// A test of what kind of float the operand is.
#[op_shape(format = "$operand attr-dict `:` type($operand)", traits(Pure, Elementwise))]
pub struct Classification<'c> {
    /// The operand.
    operand: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// Whether it passes the test.
    #[field(bool_like = operand)]
    result: Output<BoolLike>,
}

/// The magnitude of a signed integer. The smallest value stays as it is.
#[op(shape = IntegerUnary, mnemonic = "absi", fold = on_integer(ApInt::abs))]
pub struct AbsIOp<'c>;

/// The number of zeros above the highest set bit. For zero, it is the width.
#[op(shape = IntegerUnary, mnemonic = "ctlz", fold = count(ApInt::leading_zeros))]
pub struct CountLeadingZerosOp<'c>;

/// The number of zeros below the lowest set bit. For zero, it is the width.
#[op(shape = IntegerUnary, mnemonic = "cttz", fold = count(ApInt::trailing_zeros))]
pub struct CountTrailingZerosOp<'c>;

/// The number of set bits.
#[op(shape = IntegerUnary, mnemonic = "ctpop", fold = count(ApInt::count_ones))]
pub struct CtPopOp<'c>;

/// A signed integer to a signed power. The result wraps, and is rounded toward zero.
#[op(shape = IntegerBinary, mnemonic = "ipowi", traits(Pure), fold = integer_power())]
pub struct IPowIOp<'c>;

/// Whether the operand is neither infinite nor NaN.
#[op(shape = Classification, mnemonic = "isfinite", fold = classify(Float::is_finite))]
pub struct IsFiniteOp<'c>;

/// Whether the operand is an infinity.
#[op(shape = Classification, mnemonic = "isinf", fold = classify(Float::is_infinite))]
pub struct IsInfOp<'c>;

/// Whether the operand is NaN.
#[op(shape = Classification, mnemonic = "isnan", fold = classify(Float::is_nan))]
pub struct IsNaNOp<'c>;

/// Whether the operand is finite, and neither zero nor subnormal.
#[op(shape = Classification, mnemonic = "isnormal", fold = classify(is_normal))]
pub struct IsNormalOp<'c>;

/// The operand with its sign cleared.
#[op(shape = FloatUnary, mnemonic = "absf", fold = on_float(|a| Some(a.abs())))]
pub struct AbsFOp<'c>;

/// The left operand with the sign of the right one.
#[op(
    shape = FloatBinary,
    mnemonic = "copysign",
    fold = binary(|op| op.evaluate(|&a, &b| with_sign_of(a, b)))
)]
pub struct CopySignOp<'c>;

/// Rounds to a whole number, toward positive infinity.
#[op(shape = FloatUnary, fold = on_float(|a| whole(a, TowardPositive)))]
pub struct CeilOp<'c>;

/// Rounds to a whole number, toward negative infinity.
#[op(shape = FloatUnary, fold = on_float(|a| whole(a, TowardNegative)))]
pub struct FloorOp<'c>;

/// Rounds to a whole number, toward zero.
#[op(shape = FloatUnary, fold = on_float(|a| whole(in_c_format(a)?, TowardZero)))]
pub struct TruncOp<'c>;

/// Rounds to the nearest whole number, and on a tie away from zero.
#[op(shape = FloatUnary, fold = on_float(|a| whole(in_c_format(a)?, NearestTiesToAway)))]
pub struct RoundOp<'c>;

/// Rounds to the nearest whole number, and on a tie to the even one.
#[op(shape = FloatUnary, mnemonic = "roundeven", fold = on_float(|a| whole(a, NearestTiesToEven)))]
pub struct RoundEvenOp<'c>;

/// The square root.
#[op(shape = FloatUnary, fold = on_float(square_root))]
pub struct SqrtOp<'c>;

/// One over the square root.
#[op(shape = FloatUnary)]
pub struct RsqrtOp<'c>;

/// The cube root.
#[op(shape = FloatUnary)]
pub struct CbrtOp<'c>;

/// The left operand to the power of the right one.
#[op(shape = FloatBinary, mnemonic = "powf", fold = exact_pair(whole_power))]
pub struct PowFOp<'c>;

/// e to the power of the operand.
#[op(shape = FloatUnary, fold = exact(one_at_zero))]
pub struct ExpOp<'c>;

/// Two to the power of the operand.
#[op(shape = FloatUnary, fold = exact(power_of_two))]
pub struct Exp2Op<'c>;

/// `exp(x) - 1`, which stays precise near zero.
#[op(shape = FloatUnary, mnemonic = "expm1", fold = exact(keeps_zero))]
pub struct ExpM1Op<'c>;

/// The natural logarithm.
#[op(shape = FloatUnary, fold = exact(zero_at_one))]
pub struct LogOp<'c>;

/// The logarithm to base two.
#[op(shape = FloatUnary, fold = exact(binary_logarithm))]
pub struct Log2Op<'c>;

/// The logarithm to base ten.
#[op(shape = FloatUnary, fold = exact(decimal_logarithm))]
pub struct Log10Op<'c>;

/// `log(1 + x)`, which stays precise near zero.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct Log1pOp<'c>;

/// The sine of an angle in radians.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct SinOp<'c>;

/// The cosine of an angle in radians.
#[op(shape = FloatUnary, fold = exact(one_at_zero))]
pub struct CosOp<'c>;

/// The tangent of an angle in radians.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct TanOp<'c>;

/// The angle that has this sine.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct AsinOp<'c>;

/// The angle that has this cosine.
#[op(shape = FloatUnary, fold = exact(zero_at_one))]
pub struct AcosOp<'c>;

/// The angle that has this tangent.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct AtanOp<'c>;

/// The angle of the point whose y is the left operand, and whose x is the right one.
#[op(shape = FloatBinary, fold = exact_pair(|y, x| keeps_zero(y).filter(|_| x > 0.0)))]
pub struct Atan2Op<'c>;

/// The hyperbolic sine.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct SinhOp<'c>;

/// The hyperbolic cosine.
#[op(shape = FloatUnary, fold = exact(one_at_zero))]
pub struct CoshOp<'c>;

/// The hyperbolic tangent.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct TanhOp<'c>;

/// The inverse of the hyperbolic sine.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct AsinhOp<'c>;

/// The inverse of the hyperbolic cosine.
#[op(shape = FloatUnary, fold = exact(zero_at_one))]
pub struct AcoshOp<'c>;

/// The inverse of the hyperbolic tangent.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct AtanhOp<'c>;

/// The error function.
#[op(shape = FloatUnary, fold = exact(keeps_zero))]
pub struct ErfOp<'c>;

/// `1 - erf(x)`, which stays precise for large operands.
#[op(shape = FloatUnary, fold = exact(one_at_zero))]
pub struct ErfcOp<'c>;

/// The sine and the cosine of an angle in radians.
#[op(
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct SincosOp<'c> {
    /// The angle.
    operand: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The sine.
    sin: Output<FloatLike>,
    /// The cosine.
    cos: Output<FloatLike>,
}

/// `a * b + c`, which is rounded once.
#[op(
    format = "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct FmaOp<'c> {
    /// One factor.
    a: Operand<FloatLike>,
    /// The other factor.
    b: Operand<FloatLike>,
    /// What is added.
    c: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The result.
    result: Output<FloatLike>,
}

/// The nearest value between two bounds.
#[op(
    mnemonic = "clampf",
    format = "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` \
              type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct ClampFOp<'c> {
    /// What is clamped.
    value: Operand<FloatLike>,
    /// The lower bound.
    min: Operand<FloatLike>,
    /// The upper bound.
    max: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The result.
    result: Output<FloatLike>,
}

/// A float to the power of a signed integer.
#[op(
    mnemonic = "fpowi",
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
    traits(Pure, Elementwise, SameOperandsAndResultShape)
)]
pub struct FPowIOp<'c> {
    /// The base.
    lhs: Operand<FloatLike>,
    /// The exponent.
    rhs: Operand<IntegerLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The power.
    #[field(same_as = lhs)]
    result: Output<FloatLike>,
}

//! Ops on floats. They round to the nearest value, and on a tie to the even one.

use super::fold::{binary, float::*, unary};
use super::patterns::*;
use super::*;

/// An op of one float operand and a result of its type.
#[op_shape(
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct FloatUnary<'c> {
    /// The operand.
    operand: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The result.
    result: Output<FloatLike>,
}

/// An op of two float operands and a result, all of one type.
#[op_shape(
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType)
)]
pub struct FloatBinary<'c> {
    /// The left operand.
    lhs: Operand<FloatLike>,
    /// The right operand.
    rhs: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The result.
    result: Output<FloatLike>,
}

/// The operand with its sign flipped.
#[op(shape = FloatUnary, mnemonic = "negf", fold = unary(negate))]
pub struct NegFOp<'c>;

/// The sum.
#[op(shape = FloatBinary, mnemonic = "addf", traits(Commutative), fold = binary(add))]
pub struct AddFOp<'c>;

/// The difference.
#[op(shape = FloatBinary, mnemonic = "subf", fold = binary(subtract))]
pub struct SubFOp<'c>;

/// The product.
#[op(
    shape = FloatBinary,
    mnemonic = "mulf",
    traits(Commutative),
    patterns(product_of_negations),
    fold = binary(multiply)
)]
pub struct MulFOp<'c>;

/// The quotient.
#[op(
    shape = FloatBinary,
    mnemonic = "divf",
    patterns(quotient_of_negations),
    fold = binary(divide)
)]
pub struct DivFOp<'c>;

/// The remainder, which has the sign of the left operand.
#[op(shape = FloatBinary, mnemonic = "remf", fold = binary(remainder))]
pub struct RemFOp<'c>;

/// The larger, or NaN if either operand is. Negative zero is below positive zero.
#[op(shape = FloatBinary, mnemonic = "maximumf", traits(Commutative), fold = binary(maximum))]
pub struct MaximumFOp<'c>;

/// The larger. If one operand is NaN, the other.
#[op(shape = FloatBinary, mnemonic = "maxnumf", traits(Commutative), fold = binary(max_number))]
pub struct MaxNumFOp<'c>;

/// The smaller, or NaN if either operand is. Negative zero is below positive zero.
#[op(shape = FloatBinary, mnemonic = "minimumf", traits(Commutative), fold = binary(minimum))]
pub struct MinimumFOp<'c>;

/// The smaller. If one operand is NaN, the other.
#[op(shape = FloatBinary, mnemonic = "minnumf", traits(Commutative), fold = binary(min_number))]
pub struct MinNumFOp<'c>;

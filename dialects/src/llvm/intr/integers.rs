//! Functions of integers, lane by lane for vectors.

use super::LikeCall;
use crate::llvm::*;
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group IntegerIntrinsics {
        ops: [
            AbsOp, BitReverseOp, ByteSwapOp, CtPopOp, CountLeadingZerosOp, CountTrailingZerosOp,
            FshlOp, FshrOp, SMaxOp, SMinOp, UMaxOp, UMinOp, SAddSatOp, UAddSatOp, SSubSatOp,
            USubSatOp, SShlSatOp, UShlSatOp, SCmpOp, UCmpOp, SAddWithOverflowOp, UAddWithOverflowOp,
            SSubWithOverflowOp, USubWithOverflowOp, SMulWithOverflowOp, UMulWithOverflowOp,
        ],
    }
}

/// A function of one integer.
#[op_shape(shape = LikeCall, traits(SameOperandsAndResultType))]
pub struct UnaryInteger<'c> {
    /// The argument.
    value: Operand<Integers>,
}

/// A function of two integers.
#[op_shape(shape = LikeCall, traits(SameOperandsAndResultType))]
pub struct BinaryInteger<'c> {
    /// The first argument.
    lhs: Operand<Integers>,
    /// The second.
    rhs: Operand<Integers>,
}

/// Shifts the integer whose high half is `lhs` and whose low half is `rhs`.
#[op_shape(shape = BinaryInteger)]
pub struct FunnelShift<'c> {
    /// By how many bits, modulo the width.
    amount: Operand<Integers>,
}

/// Counts the zeros at one end of an integer.
#[op_shape(prefix = "intr.", traits(Pure, SameOperandsAndResultType))]
pub struct CountZeros<'c> {
    /// The integer.
    value: Operand<Integers>,
    /// Whether 0 gives poison, and not the width.
    is_zero_poison: bool,
    /// The count.
    result: Output<LlvmType>,
}

/// Gives -1, 0 or 1 as the first integer is less than, equal to or greater than the second.
#[op_shape(
    prefix = "intr.",
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameTypeOperands)
)]
pub struct ThreeWay<'c> {
    /// The first.
    lhs: Operand<Integers>,
    /// The second.
    rhs: Operand<Integers>,
    /// The answer.
    result: Output<Integers>,
}

/// Gives a struct of a wrapped result and whether it has overflowed.
#[op_shape(prefix = "intr.", traits(Pure), shared(verify))]
pub struct WithOverflow<'c> {
    /// The left operand.
    lhs: Operand<Integers>,
    /// The right operand.
    rhs: Operand<Integers>,
    /// The struct.
    result: Output<LlvmType>,
}

impl<'c> VerifyOp<'c> for WithOverflow<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        let [lhs, rhs] = [self.lhs(ir), self.rhs(ir)].map(|it| it.ty(ir).element_type_or_self());
        ensure!(lhs == rhs, "needs integers of one width, not `{lhs}` and `{rhs}`");
        Ok(())
    }
}

/// The magnitude of a signed integer.
#[op(mnemonic = "intr.abs", traits(Pure))]
pub struct AbsOp<'c> {
    /// The integer.
    value: Operand<Integers>,
    /// Whether the least integer gives poison, and not itself.
    is_int_min_poison: bool,
    /// The magnitude.
    result: Output<LlvmType>,
}

/// Reverses the bits.
#[op(shape = UnaryInteger, mnemonic = "bitreverse")]
pub struct BitReverseOp<'c>;

/// Reverses the bytes.
#[op(shape = UnaryInteger, mnemonic = "bswap")]
pub struct ByteSwapOp<'c>;

/// Counts the bits that are set.
#[op(shape = UnaryInteger, mnemonic = "ctpop")]
pub struct CtPopOp<'c>;

/// Counts the zeros above the highest bit that is set.
#[op(shape = CountZeros, mnemonic = "ctlz")]
pub struct CountLeadingZerosOp<'c>;

/// Counts the zeros below the lowest bit that is set.
#[op(shape = CountZeros, mnemonic = "cttz")]
pub struct CountTrailingZerosOp<'c>;

/// Shifts left, and gives the high half.
#[op(shape = FunnelShift)]
pub struct FshlOp<'c>;

/// Shifts right, and gives the low half.
#[op(shape = FunnelShift)]
pub struct FshrOp<'c>;

/// The larger, read as signed.
#[op(shape = BinaryInteger, mnemonic = "smax")]
pub struct SMaxOp<'c>;

/// The smaller, read as signed.
#[op(shape = BinaryInteger, mnemonic = "smin")]
pub struct SMinOp<'c>;

/// The larger, read as unsigned.
#[op(shape = BinaryInteger, mnemonic = "umax")]
pub struct UMaxOp<'c>;

/// The smaller, read as unsigned.
#[op(shape = BinaryInteger, mnemonic = "umin")]
pub struct UMinOp<'c>;

/// Adds, and stops at the ends of the signed range.
#[op(shape = BinaryInteger, mnemonic = "sadd.sat")]
pub struct SAddSatOp<'c>;

/// Adds, and stops at the ends of the unsigned range.
#[op(shape = BinaryInteger, mnemonic = "uadd.sat")]
pub struct UAddSatOp<'c>;

/// Subtracts, and stops at the ends of the signed range.
#[op(shape = BinaryInteger, mnemonic = "ssub.sat")]
pub struct SSubSatOp<'c>;

/// Subtracts, and stops at the ends of the unsigned range.
#[op(shape = BinaryInteger, mnemonic = "usub.sat")]
pub struct USubSatOp<'c>;

/// Shifts left, and stops at the ends of the signed range.
#[op(shape = BinaryInteger, mnemonic = "sshl.sat")]
pub struct SShlSatOp<'c>;

/// Shifts left, and stops at the ends of the unsigned range.
#[op(shape = BinaryInteger, mnemonic = "ushl.sat")]
pub struct UShlSatOp<'c>;

/// Compares signed integers.
#[op(shape = ThreeWay, mnemonic = "scmp")]
pub struct SCmpOp<'c>;

/// Compares unsigned integers.
#[op(shape = ThreeWay, mnemonic = "ucmp")]
pub struct UCmpOp<'c>;

/// Adds signed integers.
#[op(shape = WithOverflow, mnemonic = "sadd.with.overflow")]
pub struct SAddWithOverflowOp<'c>;

/// Adds unsigned integers.
#[op(shape = WithOverflow, mnemonic = "uadd.with.overflow")]
pub struct UAddWithOverflowOp<'c>;

/// Subtracts signed integers.
#[op(shape = WithOverflow, mnemonic = "ssub.with.overflow")]
pub struct SSubWithOverflowOp<'c>;

/// Subtracts unsigned integers.
#[op(shape = WithOverflow, mnemonic = "usub.with.overflow")]
pub struct USubWithOverflowOp<'c>;

/// Multiplies signed integers.
#[op(shape = WithOverflow, mnemonic = "smul.with.overflow")]
pub struct SMulWithOverflowOp<'c>;

/// Multiplies unsigned integers.
#[op(shape = WithOverflow, mnemonic = "umul.with.overflow")]
pub struct UMulWithOverflowOp<'c>;

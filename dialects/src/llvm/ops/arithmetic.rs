//! Arithmetic on integers and floats, lane by lane for vectors.

use super::constants::integer_as;
use crate::llvm::{FastmathFlags, Floats, Integers, OverflowFlags};
use dialekt::prelude::*;

dialect! {
    pub(in crate::llvm) group Arithmetic {
        ops: [
            AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, AndOp, OrOp, XorOp, ShlOp, LShrOp,
            AShrOp, FAddOp, FSubOp, FMulOp, FDivOp, FRemOp, FNegOp,
        ],
    }
}

/// An op with two operands and a result of one type.
#[op_shape(
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(NoMemoryEffect, SameOperandsAndResultType)
)]
pub struct Binary<'c, T = Integers> {
    /// The left operand.
    lhs: Operand<T>,
    /// The right operand.
    rhs: Operand<T>,
    /// The result.
    result: Output<T>,
}

/// Integer arithmetic that can overflow.
#[op_shape(
    shape = Binary,
    format = "$lhs `,` $rhs (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($result)",
    traits(Pure)
)]
pub struct Overflowing<'c> {
    /// Which overflows give poison.
    #[field(default, native, name = "overflowFlags")]
    overflow: OverflowFlags,
}

/// Integer arithmetic that can lose low bits.
#[op_shape(shape = Binary, format = "(`exact` $exact^)? $lhs `,` $rhs attr-dict `:` type($result)")]
pub struct Rounding<'c> {
    /// Whether losing any gives poison.
    #[field(flag, name = "isExact")]
    exact: bool,
}

/// Arithmetic on two floats.
#[op_shape(shape = Binary<Floats>, traits(Pure))]
pub struct FloatBinary<'c> {
    /// What may be assumed of them.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
}

/// The sum of two integers.
#[op(shape = Overflowing, traits(Commutative))]
pub struct AddOp<'c>;

/// The difference of two integers.
#[op(shape = Overflowing)]
pub struct SubOp<'c>;

/// The product of two integers.
#[op(shape = Overflowing, traits(Commutative))]
pub struct MulOp<'c>;

/// The quotient of two unsigned integers. Dividing by zero is undefined.
#[op(shape = Rounding, mnemonic = "udiv", interfaces(ConditionallySpeculatable))]
pub struct UDivOp<'c>;

/// The quotient of two signed integers, rounded toward zero. Dividing by zero is undefined, and so
/// is an overflow.
#[op(shape = Rounding, mnemonic = "sdiv", interfaces(ConditionallySpeculatable))]
pub struct SDivOp<'c>;

/// The remainder of a [`UDivOp`], which is undefined where that is.
#[op(shape = Binary, mnemonic = "urem", interfaces(ConditionallySpeculatable))]
pub struct URemOp<'c>;

/// The remainder of an [`SDivOp`], which is undefined where that is.
#[op(shape = Binary, mnemonic = "srem", interfaces(ConditionallySpeculatable))]
pub struct SRemOp<'c>;

/// Whether `value` is a constant that any dividend can be divided by.
fn is_safe_divisor(ir: &Ir<'_>, value: Value, is_signed: bool) -> bool {
    let is_safe = |divisor: ApInt| !(divisor.is_zero() || is_signed && divisor.is_all_ones());
    let ty = value.ty(ir);
    match value.constant::<DenseElementsAttr>(ir).filter(|lanes| ty == lanes.ty()) {
        Some(lanes) => {
            let different = if lanes.is_splat() { 1 } else { lanes.len() };
            lanes.ints().is_some_and(|lanes| lanes.take(different).all(is_safe))
        }
        None => integer_as(value.constant(ir), ty).is_some_and(is_safe),
    }
}

impl<'c> ConditionallySpeculatable<'c> for UDivOp<'c> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        is_safe_divisor(ir, self.rhs(ir), false)
    }
}

impl<'c> ConditionallySpeculatable<'c> for SDivOp<'c> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        is_safe_divisor(ir, self.rhs(ir), true)
    }
}

impl<'c> ConditionallySpeculatable<'c> for URemOp<'c> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        is_safe_divisor(ir, self.rhs(ir), false)
    }
}

impl<'c> ConditionallySpeculatable<'c> for SRemOp<'c> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        is_safe_divisor(ir, self.rhs(ir), true)
    }
}

/// The bits that are set in both integers.
#[op(shape = Binary, traits(Pure))]
pub struct AndOp<'c>;

/// The bits that are set in either integer.
#[op(
    shape = Binary,
    format = "(`disjoint` $disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)",
    traits(Pure),
    fold
)]
pub struct OrOp<'c> {
    /// Whether a bit that is set in both gives poison.
    #[field(flag, name = "isDisjoint")]
    disjoint: bool,
}

impl<'c> Fold<'c> for OrOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>> {
        let ty = self.result(ir).ty(ir);
        let bits = &integer_as(constants.lhs, ty)? | &integer_as(constants.rhs, ty)?;
        Some(IntegerAttr::from_ap_int(ty, &bits).into())
    }
}

/// The bits that are set in just one of two integers.
#[op(shape = Binary, traits(Pure))]
pub struct XorOp<'c>;

/// Shifts left. An amount of at least the width gives poison.
#[op(shape = Overflowing, fold)]
pub struct ShlOp<'c>;

impl<'c> Fold<'c> for ShlOp<'c> {
    fn fold(self, ir: &mut Ir<'c>, constants: Self::Constants<'_>) -> Option<Folded<'c>> {
        let ty = self.result(ir).ty(ir);
        let bits = integer_as(constants.lhs, ty)?.checked_shl(&integer_as(constants.rhs, ty)?)?;
        Some(IntegerAttr::from_ap_int(ty, &bits).into())
    }
}

/// Shifts right, and fills with zeros. An amount of at least the width gives poison.
#[op(shape = Rounding, mnemonic = "lshr", traits(Pure))]
pub struct LShrOp<'c>;

/// Shifts right, and fills with the sign. An amount of at least the width gives poison.
#[op(shape = Rounding, mnemonic = "ashr", traits(Pure))]
pub struct AShrOp<'c>;

/// The sum of two floats.
#[op(shape = FloatBinary, mnemonic = "fadd")]
pub struct FAddOp<'c>;

/// The difference of two floats.
#[op(shape = FloatBinary, mnemonic = "fsub")]
pub struct FSubOp<'c>;

/// The product of two floats.
#[op(shape = FloatBinary, mnemonic = "fmul")]
pub struct FMulOp<'c>;

/// The quotient of two floats.
#[op(shape = FloatBinary, mnemonic = "fdiv")]
pub struct FDivOp<'c>;

/// The remainder of two floats, as C's `fmod` gives it.
#[op(shape = FloatBinary, mnemonic = "frem")]
pub struct FRemOp<'c>;

/// Flips the sign of a float.
#[op(
    mnemonic = "fneg",
    format = "$value attr-dict `:` type($result)",
    traits(Pure, SameOperandsAndResultType)
)]
pub struct FNegOp<'c> {
    /// The float.
    value: Operand<Floats>,
    /// What may be assumed of it.
    #[field(default, name = "fastmathFlags")]
    fastmath: FastmathFlags,
    /// Its negation.
    result: Output<Floats>,
}

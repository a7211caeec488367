//! Ops on integers. They have no sign: each op says how it reads the bits.

use super::fold::{binary, integer::*};
use super::patterns::*;
use super::*;

/// An op of two integer operands and a result, all of one type.
#[op_shape(
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(NoMemoryEffect, Elementwise, SameOperandsAndResultType),
    rename_all = "camelCase",
    shared(interfaces(InferRange))
)]
pub struct IntegerBinary<'c> {
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// The result.
    result: Output<IntegerLike>,
}

/// An op that may promise not to wrap.
#[op_shape(
    shape = IntegerBinary,
    format = "$lhs `,` $rhs (`overflow` `` $overflow_flags^)? attr-dict `:` type($result)",
    traits(Pure)
)]
pub struct Overflowing<'c> {
    /// The kinds of wrapping that give poison.
    #[field(default = IntegerOverflowFlags::NONE)]
    overflow_flags: IntegerOverflowFlags,
}

/// A quotient or a remainder.
#[op_shape(shape = IntegerBinary, shared(interfaces(ConditionallySpeculatable)))]
pub struct Division<'c, const IS_SIGNED: bool>;

/// A division can run anywhere if its divisor is a constant that suits every dividend.
impl<'c, const IS_SIGNED: bool> ConditionallySpeculatable<'c> for Division<'c, IS_SIGNED> {
    fn is_safe_to_speculate(self, ir: &Ir<'c>) -> bool {
        let may_fail = |divisor: ApInt| divisor.is_zero() || IS_SIGNED && divisor.is_all_ones();
        !constant_int(ir, self.rhs(ir)).is_none_or(may_fail)
    }
}

/// A division that may promise to leave no remainder.
#[op_shape(
    shape = Division<IS_SIGNED>,
    format = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)"
)]
pub struct ExactDivision<'c, const IS_SIGNED: bool> {
    /// Whether a remainder gives poison.
    #[field(flag)]
    is_exact: bool,
}

/// A shift that may promise to drop only zeros.
#[op_shape(
    shape = IntegerBinary,
    format = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)",
    traits(Pure)
)]
pub struct RightShift<'c> {
    /// Whether a set bit that is shifted out gives poison.
    #[field(flag)]
    is_exact: bool,
}

/// A pure op whose operands may be swapped.
#[op_shape(shape = IntegerBinary, traits(Pure, Commutative))]
pub struct Symmetric<'c>;

/// The sum.
#[op(
    shape = Overflowing,
    mnemonic = "addi",
    traits(Commutative),
    patterns(merge_into_sum, add_of_negation),
    fold = binary(add)
)]
pub struct AddIOp<'c>;

/// The difference.
#[op(
    shape = Overflowing,
    mnemonic = "subi",
    patterns(merge_into_difference, subtract_minuend),
    fold = binary(subtract)
)]
pub struct SubIOp<'c>;

/// The product.
#[op(
    shape = Overflowing,
    mnemonic = "muli",
    traits(Commutative),
    interfaces(AsmNames),
    patterns(merge_factors),
    fold = binary(multiply)
)]
pub struct MulIOp<'c>;

/// Shifts left. An amount of the width or more gives poison.
#[op(shape = Overflowing, mnemonic = "shli", fold = binary(shift(ApInt::checked_shl)))]
pub struct ShLIOp<'c>;

/// Shifts right, filling with zeros. An amount of the width or more gives poison.
#[op(shape = RightShift, mnemonic = "shrui", fold = binary(shift(ApInt::checked_lshr)))]
pub struct ShRUIOp<'c>;

/// Shifts right, filling with the sign bit. An amount of the width or more gives poison.
#[op(shape = RightShift, mnemonic = "shrsi", fold = binary(shift(ApInt::checked_ashr)))]
pub struct ShRSIOp<'c>;

/// The unsigned quotient, rounded down. Dividing by zero is undefined behaviour.
#[op(shape = ExactDivision<false>, mnemonic = "divui", fold = binary(divide_unsigned))]
pub struct DivUIOp<'c>;

/// The signed quotient, rounded toward zero. Dividing by zero, or the smallest value by -1,
/// is undefined behaviour.
#[op(shape = ExactDivision<true>, mnemonic = "divsi", fold = binary(divide_signed))]
pub struct DivSIOp<'c>;

/// Like [`DivUIOp`], rounded up.
#[op(shape = Division<false>, mnemonic = "ceildivui", fold = binary(divide(ApInt::udiv_ceil)))]
pub struct CeilDivUIOp<'c>;

/// Like [`DivSIOp`], rounded toward positive infinity.
#[op(shape = Division<true>, mnemonic = "ceildivsi", fold = binary(divide(signed_ceiling)))]
pub struct CeilDivSIOp<'c>;

/// Like [`DivSIOp`], rounded toward negative infinity.
#[op(shape = Division<true>, mnemonic = "floordivsi", fold = binary(divide(ApInt::sdiv_floor)))]
pub struct FloorDivSIOp<'c>;

/// The remainder of [`DivUIOp`].
#[op(shape = Division<false>, mnemonic = "remui", fold = binary(remainder(ApInt::urem)))]
pub struct RemUIOp<'c>;

/// The remainder of [`DivSIOp`], which has the sign of the left operand.
#[op(shape = Division<true>, mnemonic = "remsi", fold = binary(remainder(ApInt::srem)))]
pub struct RemSIOp<'c>;

/// The bits that are set in both operands.
#[op(
    shape = Symmetric,
    mnemonic = "andi",
    traits(Idempotent),
    patterns(narrow_and),
    fold = binary(and)
)]
pub struct AndIOp<'c>;

/// The bits that are set in either operand.
#[op(
    shape = Symmetric,
    mnemonic = "ori",
    traits(Idempotent),
    patterns(narrow_or),
    fold = binary(or)
)]
pub struct OrIOp<'c>;

/// The bits in which the operands differ.
#[op(
    shape = Symmetric,
    mnemonic = "xori",
    patterns(invert_comparison, narrow_xor),
    fold = binary(xor)
)]
pub struct XOrIOp<'c>;

/// The larger, as signed numbers.
#[op(shape = Symmetric, mnemonic = "maxsi", fold = binary(signed_max))]
pub struct MaxSIOp<'c>;

/// The larger, as unsigned numbers.
#[op(shape = Symmetric, mnemonic = "maxui", fold = binary(unsigned_max))]
pub struct MaxUIOp<'c>;

/// The smaller, as signed numbers.
#[op(shape = Symmetric, mnemonic = "minsi", fold = binary(signed_min))]
pub struct MinSIOp<'c>;

/// The smaller, as unsigned numbers.
#[op(shape = Symmetric, mnemonic = "minui", fold = binary(unsigned_min))]
pub struct MinUIOp<'c>;

/// A multiple of the scale of scalable vectors is named `%c4_vscale`.
impl<'c> AsmNames<'c> for MulIOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        let (lhs, rhs, result) = (self.lhs(ir), self.rhs(ir), self.result(ir));
        let multiple = |(factor, scale): (Value, Value)| {
            let is_scale = scale.defining_op(ir)?.name(ir).as_str() == "vector.vscale";
            is_scale.then(|| constant_i64(ir, factor))?
        };
        if result.ty(ir).is_index()
            && let Some(factor) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(multiple)
        {
            names.set(result, format_args!("c{factor}_vscale"));
        }
    }
}

/// The unsigned sum, and its carry.
#[op(
    mnemonic = "addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    traits(Pure, Elementwise, Commutative, SameTypeOperands),
    interfaces(AsmNames),
    fold = binary(add_extended),
    patterns(unused_carry),
    build = build_with_type
)]
pub struct AddUIExtendedOp<'c> {
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// The wrapped sum.
    #[field(same_as = lhs)]
    sum: Output<IntegerLike>,
    /// Whether it has wrapped.
    overflow: Output<BoolLike>,
}

impl<'c> AddUIExtendedOp<'c> {
    /// Makes the op at the builder's insertion point. It is checked when the IR is verified.
    pub fn build(builder: &mut Builder<'_, 'c>, lhs: Value, rhs: Value) -> Self {
        let ty = lhs.ty(builder);
        Self::build_with_type(builder, lhs, rhs, bool_like(ty).unwrap_or(ty))
    }
}

impl<'c> AsmNames<'c> for AddUIExtendedOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.sum(ir), "sum");
        names.set(self.overflow(ir), "overflow");
    }
}

/// A product at twice the width.
#[op_shape(
    format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise, Commutative, SameOperandsAndResultType),
    shared(interfaces(AsmNames))
)]
pub struct ExtendedProduct<'c> {
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// The low half of the product.
    low: Output<IntegerLike>,
    /// The high half of the product.
    high: Output<IntegerLike>,
}

impl<'c> AsmNames<'c> for ExtendedProduct<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.low(ir), "low");
        names.set(self.high(ir), "high");
    }
}

/// The signed product, at twice the width.
#[op(
    shape = ExtendedProduct,
    mnemonic = "mulsi_extended",
    patterns(unused_signed_half, signed_product_by_one),
    fold = binary(signed_extended_product)
)]
pub struct MulSIExtendedOp<'c>;

/// The unsigned product, at twice the width.
#[op(
    shape = ExtendedProduct,
    mnemonic = "mului_extended",
    patterns(unused_unsigned_half),
    fold = binary(unsigned_extended_product)
)]
pub struct MulUIExtendedOp<'c>;

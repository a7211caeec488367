//! The ops. `index` has no sign: each op says how it reads the bits.

use super::fold::*;
use super::*;
use crate::arith::fold::binary;
use crate::arith::{OneIndex, verify_cast};

attr_constraint! {
    /// An integer attribute of type `index`.
    pub IndexConstant, "an `index`",
    |attr| attr.dyn_cast::<IntegerAttr>().is_some_and(|integer| integer.ty().is_index())
}

/// A constant. A 32-bit target takes its low half.
#[op(
    format = "attr-dict custom<Number>($value)",
    traits(Pure, ConstantLike),
    interfaces(AsmNames),
    build = build_from_attr
)]
pub struct ConstantOp<'c> {
    /// The constant.
    #[field(constraint = IndexConstant)]
    value: IntegerAttr<'c>,
    /// The constant as a value.
    result: Output<IndexType<'c>>,
}

impl<'c> ConstantOp<'c> {
    /// Makes the op at the builder's insertion point.
    pub fn build(builder: &mut Builder<'_, 'c>, value: i64) -> Self {
        Self::build_from_attr(builder, IntegerAttr::index(builder.context(), value))
    }
}

fn parse_number<'c>(parser: &mut OpParser<'_, 'c>) -> Result<IntegerAttr<'c>> {
    let (mark, index) = (parser.mark(), IndexType::get(parser.context()));
    let number = parser.attr_of_type(index)?.dyn_cast();
    number.ok_or_else(|| parser.error_at(mark, "expected integer value"))
}

fn print_number<'c>(printer: &mut OpPrinter<'_, 'c>, value: IntegerAttr<'c>) {
    printer.attr_without_type(value);
}

impl<'c> AsmNames<'c> for ConstantOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        let value = self.value(ir).as_i64().unwrap_or_default();
        names.set(self.result(ir), format_args!("idx{value}"));
    }
}

/// `true` or `false`, as a comparison folds to.
#[op(
    mnemonic = "bool.constant",
    format = "attr-dict $value",
    traits(Pure, ConstantLike),
    interfaces(AsmNames)
)]
pub struct BoolConstantOp<'c> {
    /// The constant.
    value: bool,
    /// The constant as a value.
    result: Output<I1>,
}

impl<'c> AsmNames<'c> for BoolConstantOp<'c> {
    fn name_results(self, ir: &Ir<'c>, names: &mut ValueNames) {
        names.set(self.result(ir), self.value(ir));
    }
}

/// The number of bits in an `index` on the target.
#[op(mnemonic = "sizeof", format = "attr-dict", traits(Pure))]
pub struct SizeOfOp<'c> {
    /// The number.
    result: Output<IndexType<'c>>,
}

/// Compares two indices.
#[op(
    format = "`` $pred `(` $lhs `,` $rhs `)` attr-dict",
    traits(Pure),
    fold,
    patterns(compare_directly)
)]
pub struct CmpOp<'c> {
    /// The comparison.
    pred: CmpPredicate,
    /// The left operand.
    lhs: Operand<IndexType<'c>>,
    /// The right operand.
    rhs: Operand<IndexType<'c>>,
    /// Whether the comparison holds.
    result: Output<I1>,
}

/// An integer of any signedness, or `index`.
pub type IntegerOrIndex = AnyOf<(IntegerType<'static>, IndexType<'static>)>;

/// An op of two indices that gives another.
#[op_shape(format = "$lhs `,` $rhs attr-dict", traits(NoMemoryEffect))]
pub struct IndexBinary<'c> {
    /// The left operand.
    lhs: Operand<IndexType<'c>>,
    /// The right operand.
    rhs: Operand<IndexType<'c>>,
    /// The result.
    result: Output<IndexType<'c>>,
}

/// A pure op whose operands may be swapped.
#[op_shape(shape = IndexBinary, traits(Pure, Commutative))]
pub struct Symmetric<'c>;

/// A cast between `index` and an integer type.
#[op_shape(
    format = "$input attr-dict `:` type($input) `to` type($output)",
    traits(Pure),
    shared(verify)
)]
pub struct IndexCast<'c> {
    /// What is cast.
    input: Operand<IntegerOrIndex>,
    /// The result.
    output: Output<IntegerOrIndex>,
}

impl<'c> VerifyOp<'c> for IndexCast<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_cast::<OneIndex>(self.input(ir).ty(ir), self.output(ir).ty(ir))
    }
}

/// Casts to or from `index`, truncating, or widening with the sign bit.
#[op(shape = IndexCast, mnemonic = "casts", fold = cast(ApInt::sext))]
pub struct CastSOp<'c>;

/// Casts to or from `index`, truncating, or widening with zeros.
#[op(shape = IndexCast, mnemonic = "castu", fold = cast(ApInt::zext))]
pub struct CastUOp<'c>;

/// The sum, which wraps.
#[op(shape = Symmetric, fold = binary(add), patterns(merge_add))]
pub struct AddOp<'c>;

/// The difference, which wraps.
#[op(shape = IndexBinary, traits(Pure), fold = binary(subtract))]
pub struct SubOp<'c>;

/// The product, which wraps.
#[op(shape = Symmetric, fold = binary(multiply), patterns(merge_mul))]
pub struct MulOp<'c>;

/// The signed quotient, rounded toward zero. Dividing by zero, or the smallest value by -1, is
/// undefined behaviour.
#[op(shape = IndexBinary, mnemonic = "divs", fold = signed_quotient(ApInt::sdiv))]
pub struct DivSOp<'c>;

/// The unsigned quotient, rounded down. Dividing by zero is undefined behaviour.
#[op(shape = IndexBinary, mnemonic = "divu", fold = partial(ApInt::udiv))]
pub struct DivUOp<'c>;

/// Like [`DivSOp`], rounded toward positive infinity.
#[op(shape = IndexBinary, mnemonic = "ceildivs", fold = signed_quotient(ApInt::sdiv_ceil))]
pub struct CeilDivSOp<'c>;

/// Like [`DivUOp`], rounded up.
#[op(shape = IndexBinary, mnemonic = "ceildivu", fold = partial(ApInt::udiv_ceil))]
pub struct CeilDivUOp<'c>;

/// Like [`DivSOp`], rounded toward negative infinity.
#[op(shape = IndexBinary, mnemonic = "floordivs", fold = signed_quotient(ApInt::sdiv_floor))]
pub struct FloorDivSOp<'c>;

/// The remainder of [`DivSOp`], which has the sign of the left operand.
#[op(shape = IndexBinary, mnemonic = "rems", fold = partial(ApInt::srem))]
pub struct RemSOp<'c>;

/// The remainder of [`DivUOp`].
#[op(shape = IndexBinary, mnemonic = "remu", fold = partial(ApInt::urem))]
pub struct RemUOp<'c>;

/// The larger, as signed numbers.
#[op(shape = Symmetric, mnemonic = "maxs", fold = total(ApInt::smax), patterns(merge_maxs))]
pub struct MaxSOp<'c>;

/// The larger, as unsigned numbers.
#[op(shape = Symmetric, mnemonic = "maxu", fold = total(ApInt::umax), patterns(merge_maxu))]
pub struct MaxUOp<'c>;

/// The smaller, as signed numbers.
#[op(shape = Symmetric, mnemonic = "mins", fold = total(ApInt::smin), patterns(merge_mins))]
pub struct MinSOp<'c>;

/// The smaller, as unsigned numbers.
#[op(shape = Symmetric, mnemonic = "minu", fold = total(ApInt::umin), patterns(merge_minu))]
pub struct MinUOp<'c>;

/// Shifts left. An amount of the width or more gives poison.
#[op(shape = IndexBinary, traits(Pure), fold = partial(ApInt::checked_shl))]
pub struct ShlOp<'c>;

/// Shifts right, filling with the sign bit. An amount of the width or more gives poison.
#[op(shape = IndexBinary, mnemonic = "shrs", traits(Pure), fold = partial(ApInt::checked_ashr))]
pub struct ShrSOp<'c>;

/// Shifts right, filling with zeros. An amount of the width or more gives poison.
#[op(shape = IndexBinary, mnemonic = "shru", traits(Pure), fold = partial(ApInt::checked_lshr))]
pub struct ShrUOp<'c>;

/// The bits that are set in both operands.
#[op(shape = Symmetric, fold = total(|a, b| a & b), patterns(merge_and))]
pub struct AndOp<'c>;

/// The bits that are set in either operand.
#[op(shape = Symmetric, fold = total(|a, b| a | b), patterns(merge_or))]
pub struct OrOp<'c>;

/// The bits in which the operands differ.
#[op(shape = Symmetric, mnemonic = "xor", fold = total(|a, b| a ^ b), patterns(merge_xor))]
pub struct XOrOp<'c>;

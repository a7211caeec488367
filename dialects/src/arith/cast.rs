//! Ops that change the type of each element, and keep the shape.

use super::fold::{cast::*, unary};
use super::patterns::*;
use super::*;

/// A signless integer, or a vector or tensor of that.
pub type FixedWidthLike = Like<SignlessInteger>;

/// [`IntegerLike`], or a memref of such elements.
pub type IndexCastable = AnyOf<(IntegerLike, MemRefOf<SignlessIntegerOrIndex>)>;

/// A signless integer or a float, or a vector, tensor or memref of that.
pub type Bitcastable = AnyOf<(Like<Number>, MemRefOf<Number>)>;

type Number = AnyOf<(SignlessInteger, AnyFloat)>;

/// How the two element types of a cast must be related.
pub trait CastRule: 'static {
    /// The rule in words.
    const RULE: &'static str;

    /// Whether the rule holds.
    fn fit(from: Type<'_>, to: Type<'_>) -> bool;
}

/// The result's elements have more bits.
pub enum Wider {}

impl CastRule for Wider {
    const RULE: &'static str = "the result must be wider";

    fn fit(from: Type<'_>, to: Type<'_>) -> bool {
        from.int_or_float_width() < to.int_or_float_width()
    }
}

/// The result's elements have fewer bits.
pub enum Narrower {}

impl CastRule for Narrower {
    const RULE: &'static str = "the result must be narrower";

    fn fit(from: Type<'_>, to: Type<'_>) -> bool {
        Wider::fit(to, from)
    }
}

/// The result's elements have as many bits.
pub enum EquallyWide {}

impl CastRule for EquallyWide {
    const RULE: &'static str = "the widths must be equal";

    fn fit(from: Type<'_>, to: Type<'_>) -> bool {
        from.int_or_float_width() == to.int_or_float_width()
    }
}

/// The elements are `index` on one side only.
pub enum OneIndex {}

impl CastRule for OneIndex {
    const RULE: &'static str = "exactly one of them must be `index`";

    fn fit(from: Type<'_>, to: Type<'_>) -> bool {
        from.is_index() != to.is_index()
    }
}

/// Any widths will do.
pub enum AnyWidths {}

impl CastRule for AnyWidths {
    const RULE: &'static str = "";

    fn fit(_: Type<'_>, _: Type<'_>) -> bool {
        true
    }
}

pub(crate) fn verify_cast<'c, E: CastRule>(from: Type<'c>, to: Type<'c>) -> Result {
    let (from_element, to_element) = (from.element_type_or_self(), to.element_type_or_self());
    let same_shape = if from.isa::<MemRefType>() && to.isa::<MemRefType>() {
        have_compatible_shapes([from, to].into_iter())
    } else {
        with_element(from, to_element) == Some(to)
    };
    let reason = match same_shape {
        _ if from.isa::<UnrankedTensorType>() => "a tensor must have a rank",
        false => "only the element type may change",
        true if !E::fit(from_element, to_element) => E::RULE,
        true => return Ok(()),
    };
    bail!("cannot cast `{from}` to `{to}`: {reason}")
}

/// A cast from a `From` to a `To`, whose elements are related by `E`.
#[op_shape(
    format = "$input attr-dict `:` type($input) `to` type($result)",
    traits(Pure, Elementwise),
    shared(verify, interfaces(InferRange))
)]
pub struct ElementCast<'c, From, To, E: CastRule> {
    /// What is cast.
    #[field(name = "in")]
    input: Operand<From>,
    /// The result.
    #[field(name = "out")]
    result: Output<To>,
}

impl<'c, From, To, E: CastRule> VerifyOp<'c> for ElementCast<'c, From, To, E> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_cast::<E>(self.input(ir).ty(ir), self.result(ir).ty(ir))
    }
}

/// Widens an integer with zeros.
#[op(
    shape = ElementCast<FixedWidthLike, FixedWidthLike, Wider>,
    mnemonic = "extui",
    fold = unary(extend_unsigned)
)]
pub struct ExtUIOp<'c>;

/// Widens an integer with its sign bit.
#[op(
    shape = ElementCast<FixedWidthLike, FixedWidthLike, Wider>,
    mnemonic = "extsi",
    patterns(sign_of_unsigned),
    fold = unary(extend_signed)
)]
pub struct ExtSIOp<'c>;

/// The float that is nearest to an unsigned integer.
#[op(
    shape = ElementCast<FixedWidthLike, FloatLike, AnyWidths>,
    mnemonic = "uitofp",
    fold = unary(to_float(Float::from_unsigned))
)]
pub struct UIToFPOp<'c>;

/// The float that is nearest to a signed integer.
#[op(
    shape = ElementCast<FixedWidthLike, FloatLike, AnyWidths>,
    mnemonic = "sitofp",
    fold = unary(to_float(Float::from_signed))
)]
pub struct SIToFPOp<'c>;

/// Rounds toward zero to an unsigned integer. A value that does not fit gives poison.
#[op(
    shape = ElementCast<FloatLike, FixedWidthLike, AnyWidths>,
    mnemonic = "fptoui",
    fold = unary(to_integer(Float::to_unsigned))
)]
pub struct FPToUIOp<'c>;

/// Rounds toward zero to a signed integer. A value that does not fit gives poison.
#[op(
    shape = ElementCast<FloatLike, FixedWidthLike, AnyWidths>,
    mnemonic = "fptosi",
    fold = unary(to_integer(Float::to_signed))
)]
pub struct FPToSIOp<'c>;

/// Casts to or from `index`, truncating, or widening with the sign bit.
#[op(
    shape = ElementCast<IndexCastable, IndexCastable, OneIndex>,
    mnemonic = "index_cast",
    patterns(signed_index_cast),
    fold = unary(|op| op.resize(ApInt::sext))
)]
pub struct IndexCastOp<'c>;

/// Casts to or from `index`, truncating, or widening with zeros.
#[op(
    shape = ElementCast<IndexCastable, IndexCastable, OneIndex>,
    mnemonic = "index_castui",
    patterns(unsigned_index_cast),
    fold = unary(|op| op.resize(ApInt::zext))
)]
pub struct IndexCastUIOp<'c>;

/// The same bits as another type of the same width.
#[op(
    shape = ElementCast<Bitcastable, Bitcastable, EquallyWide>,
    patterns(merge_bitcasts),
    fold = unary(reinterpret)
)]
pub struct BitcastOp<'c>;

/// Keeps the low bits of an integer.
#[op(
    shape = ElementCast<FixedWidthLike, FixedWidthLike, Narrower>,
    mnemonic = "trunci",
    format = "$input (`overflow` `` $overflow_flags^)? attr-dict `:` type($input) `to` type($result)",
    patterns(widen_less, unused_sign_fill),
    fold = unary(truncate)
)]
pub struct TruncIOp<'c> {
    /// The kinds of change in value that give poison.
    #[field(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
    overflow_flags: IntegerOverflowFlags,
}

/// Converts a float to a wider type.
#[op(
    shape = ElementCast<FloatLike, FloatLike, Wider>,
    mnemonic = "extf",
    format = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)",
    fold = unary(extend_float)
)]
pub struct ExtFOp<'c> {
    /// The liberties that may be taken.
    fastmath: Option<FastMathFlags>,
}

/// Rounds a float to a narrower type.
#[op(
    shape = ElementCast<FloatLike, FloatLike, Narrower>,
    mnemonic = "truncf",
    format = "$input ($rounding_mode^)? (`fastmath` `` $fastmath^)? attr-dict `:` \
              type($input) `to` type($result)",
    patterns(convert_directly),
    fold = unary(truncate_float)
)]
pub struct TruncFOp<'c> {
    /// How it rounds. By default, to the nearest value and on a tie to the even one.
    #[field(name = "roundingmode")]
    rounding_mode: Option<RoundingMode>,
    /// The liberties that may be taken.
    fastmath: Option<FastMathFlags>,
}

/// Converts a float to a wider type, and multiplies it by a power of two.
#[op(
    mnemonic = "scaling_extf",
    format = "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` \
              type($input) `,` type($scale) `to` type($result)",
    traits(Pure, Elementwise),
    verify
)]
pub struct ScalingExtFOp<'c> {
    /// What is cast.
    #[field(name = "in")]
    input: Operand<FloatLike>,
    /// The factor, of which only the exponent counts.
    scale: Operand<FloatLike>,
    /// The liberties that may be taken.
    fastmath: Option<FastMathFlags>,
    /// The result.
    #[field(name = "out")]
    result: Output<FloatLike>,
}

impl<'c> VerifyOp<'c> for ScalingExtFOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_cast::<Wider>(self.input(ir).ty(ir), self.result(ir).ty(ir))
    }
}

/// Divides a float by a power of two, and rounds it to a narrower type.
#[op(
    mnemonic = "scaling_truncf",
    format = "$input `,` $scale ($rounding_mode^)? (`fastmath` `` $fastmath^)? attr-dict `:` \
              type($input) `,` type($scale) `to` type($result)",
    traits(Pure, Elementwise),
    verify
)]
pub struct ScalingTruncFOp<'c> {
    /// What is cast.
    #[field(name = "in")]
    input: Operand<FloatLike>,
    /// The divisor, of which only the exponent counts.
    scale: Operand<FloatLike>,
    /// How it rounds. By default, to the nearest value and on a tie to the even one.
    #[field(name = "roundingmode")]
    rounding_mode: Option<RoundingMode>,
    /// The liberties that may be taken.
    fastmath: Option<FastMathFlags>,
    /// The result.
    #[field(name = "out")]
    result: Output<FloatLike>,
}

impl<'c> VerifyOp<'c> for ScalingTruncFOp<'c> {
    fn verify(self, ir: &Ir<'c>) -> Result {
        verify_cast::<Narrower>(self.input(ir).ty(ir), self.result(ir).ty(ir))
    }
}

//! Ops that change the type of each element, and keep the shape.

use super::patterns::*;
use super::*;

/// A signless integer, or a vector or tensor of that.
pub type FixedWidthLike = Like<SignlessInteger>;

/// [`IntegerLike`], or a memref of such elements.
pub type IndexCastable = AnyOf<(IntegerLike, MemRefOf<SignlessIntegerOrIndex>)>;

/// A signless integer or a float, or a vector, tensor or memref of that.
pub type Bitcastable = AnyOf<(Like<Number>, MemRefOf<Number>)>;

type Number = AnyOf<(SignlessInteger, AnyFloat)>;

/// Defines casts. Each has the function that checks its two element types, its further fields and
/// the rest of its options.
macro_rules! casts {
    ($format:literal; $($(#[$doc:meta])* $name:ident $mnemonic:literal, [$($from:tt)*] to [$($to:tt)*], $check:ident, { $($fields:tt)* } ($($options:tt)*);)*) => {$(
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = $format,
            traits(Pure, Elementwise),
            verify,
            fold,
            $($options)*
        )]
        pub struct $name<'c> {
            /// What is cast.
            #[field(name = "in")]
            input: Operand<$($from)*>,
            $($fields)*
            /// The result.
            #[field(name = "out")]
            result: Output<$($to)*>,
        }

        impl<'c> VerifyOp<'c> for $name<'c> {
            fn verify(self, ir: &Ir<'c>) -> Result {
                verify_cast(self.input(ir).ty(ir), self.result(ir).ty(ir), $check)
            }
        }
    )*};
}

casts! {
    "$input attr-dict `:` type($input) `to` type($result)";
    /// Widens an integer with zeros.
    ExtUIOp "extui", [FixedWidthLike] to [FixedWidthLike], widens, {} ();
    /// Widens an integer with its sign bit.
    ExtSIOp "extsi", [FixedWidthLike] to [FixedWidthLike], widens, {} (patterns(sign_of_unsigned));
    /// The float that is nearest to an unsigned integer.
    UIToFPOp "uitofp", [FixedWidthLike] to [FloatLike], any_widths, {} ();
    /// The float that is nearest to a signed integer.
    SIToFPOp "sitofp", [FixedWidthLike] to [FloatLike], any_widths, {} ();
    /// Rounds toward zero to an unsigned integer. A value that does not fit gives poison.
    FPToUIOp "fptoui", [FloatLike] to [FixedWidthLike], any_widths, {} ();
    /// Rounds toward zero to a signed integer. A value that does not fit gives poison.
    FPToSIOp "fptosi", [FloatLike] to [FixedWidthLike], any_widths, {} ();
    /// Casts to or from `index`, truncating, or widening with the sign bit.
    IndexCastOp "index_cast", [IndexCastable] to [IndexCastable], has_one_index, {} (patterns(signed_index_cast));
    /// Casts to or from `index`, truncating, or widening with zeros.
    IndexCastUIOp "index_castui", [IndexCastable] to [IndexCastable], has_one_index, {} (patterns(unsigned_index_cast));
    /// The same bits as another type of the same width.
    BitcastOp "bitcast", [Bitcastable] to [Bitcastable], keeps_width, {} (patterns(merge_bitcasts));
}

casts! {
    "$input (`overflow` `` $overflow_flags^)? attr-dict `:` type($input) `to` type($result)";
    /// Keeps the low bits of an integer.
    TruncIOp "trunci", [FixedWidthLike] to [FixedWidthLike], narrows, {
        /// The kinds of change in value that give poison.
        #[field(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
        overflow_flags: IntegerOverflowFlags,
    } (patterns(widen_less, unused_sign_fill));
}

casts! {
    "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)";
    /// Converts a float to a wider type.
    ExtFOp "extf", [FloatLike] to [FloatLike], widens, {
        /// The liberties that may be taken.
        fastmath: Option<FastMathFlags>,
    } ();
}

casts! {
    "$input ($rounding_mode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)";
    /// Rounds a float to a narrower type.
    TruncFOp "truncf", [FloatLike] to [FloatLike], narrows, {
        /// How it rounds. By default, to the nearest value and on a tie to the even one.
        #[field(name = "roundingmode")]
        rounding_mode: Option<RoundingMode>,
        /// The liberties that may be taken.
        fastmath: Option<FastMathFlags>,
    } (patterns(convert_directly));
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
        verify_cast(self.input(ir).ty(ir), self.result(ir).ty(ir), widens)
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
        verify_cast(self.input(ir).ty(ir), self.result(ir).ty(ir), narrows)
    }
}

/// Checks two element types, and says what is wrong with them.
type ElementCheck = fn(Type<'_>, Type<'_>) -> Result<(), &'static str>;

fn verify_cast<'c>(from: Type<'c>, to: Type<'c>, check_elements: ElementCheck) -> Result {
    let (from_element, to_element) = (from.element_type_or_self(), to.element_type_or_self());
    let same_shape = if from.isa::<MemRefType>() && to.isa::<MemRefType>() {
        have_compatible_shapes([from, to].into_iter())
    } else {
        with_element(from, to_element) == Some(to)
    };
    require(!from.isa::<UnrankedTensorType>(), "a tensor must have a rank")
        .and(require(same_shape, "only the element type may change"))
        .and_then(|()| check_elements(from_element, to_element))
        .map_err(|reason| Error::new(format_args!("cannot cast `{from}` to `{to}`: {reason}")))
}

fn require(holds: bool, reason: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(reason) }
}

fn widens(from: Type<'_>, to: Type<'_>) -> Result<(), &'static str> {
    require(from.int_or_float_width() < to.int_or_float_width(), "the result must be wider")
}

fn narrows(from: Type<'_>, to: Type<'_>) -> Result<(), &'static str> {
    require(from.int_or_float_width() > to.int_or_float_width(), "the result must be narrower")
}

fn keeps_width(from: Type<'_>, to: Type<'_>) -> Result<(), &'static str> {
    require(from.int_or_float_width() == to.int_or_float_width(), "the widths must be equal")
}

fn has_one_index(from: Type<'_>, to: Type<'_>) -> Result<(), &'static str> {
    require(from.is_index() != to.is_index(), "exactly one of them must be `index`")
}

fn any_widths(_: Type<'_>, _: Type<'_>) -> Result<(), &'static str> {
    Ok(())
}

//! Arm's Scalable Vector Extension.
//!
//! This is a part of MLIR's `arm_sve` dialect:
//!
//! - the dot products `sdot` and `udot`;
//! - the matrix multiplications `smmla`, `ummla`, `usmmla` and `intr.bfmmla`;
//! - the masked arithmetic: `masked.addi`, `subi`, `muli`, `divi_signed`, `divi_unsigned`, `addf`,
//!   `subf`, `mulf` and `divf`.
//!
//! Where unregistered dialects are allowed, its other ops pass through in generic form, unchecked.

use dialekt::prelude::*;

dialect! {
    /// Arm's Scalable Vector Extension.
    pub ArmSve("arm_sve") {
        ops: [
            SdotOp, UdotOp, SmmlaOp, UmmlaOp, UsmmlaOp, BfmmlaOp,
            MaskedAddIOp, MaskedSubIOp, MaskedMulIOp, MaskedDivSIOp, MaskedDivUIOp,
            MaskedAddFOp, MaskedSubFOp, MaskedMulFOp, MaskedDivFOp,
        ],
        interfaces: [Inliner],
        unknown_ops: unregistered,
        syntax: pure,
    }
}

impl Inliner<'_> for ArmSve {}

/// A scalable vector of `N` elements that are `C`.
pub type Lanes<const N: u64, C> = AllOf<(ScalableVectorOf<C>, NumElements<N>)>;

/// What a dot product multiplies.
pub type DotFactors = AnyOf<(Lanes<16, AnyOf<(I8, I16)>>, Lanes<8, AnyOf<(I8, I16)>>)>;

/// What a dot product adds to.
pub type DotSums = AnyOf<(Lanes<4, AnyOf<(I32, I64)>>, Lanes<2, AnyOf<(I32, I64)>>)>;

/// The integers that masked arithmetic works on.
pub type LaneInteger = AnyOf<(I8, I16, I32, I64)>;

macro_rules! accumulating_ops {
    ($($(#[$doc:meta])* $name:ident($mnemonic:literal, $factors:ty, $sums:ty);)*) => {$(
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = "$acc `,` $lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)",
            traits(Pure)
        )]
        pub struct $name<'c> {
            /// What the products are added to.
            acc: Operand<$sums>,
            /// The left factors.
            lhs: Operand<$factors>,
            /// The right factors.
            #[field(same_as = lhs)]
            rhs: Operand<$factors>,
            /// The sums.
            #[field(same_as = acc)]
            result: Output<$sums>,
        }
    )*};
}

accumulating_ops! {
    /// Adds to each lane the dot product of four signed elements of each factor.
    SdotOp("sdot", DotFactors, DotSums);
    /// Adds to each lane the dot product of four unsigned elements of each factor.
    UdotOp("udot", DotFactors, DotSums);
    /// In each 128 bits, adds the product of a signed 2x8 and a signed 8x2 matrix.
    SmmlaOp("smmla", Lanes<16, I8>, Lanes<4, I32>);
    /// In each 128 bits, adds the product of an unsigned 2x8 and an unsigned 8x2 matrix.
    UmmlaOp("ummla", Lanes<16, I8>, Lanes<4, I32>);
    /// In each 128 bits, adds the product of an unsigned 2x8 and a signed 8x2 matrix.
    UsmmlaOp("usmmla", Lanes<16, I8>, Lanes<4, I32>);
    /// In each 128 bits, adds the product of a 2x4 and a 4x2 matrix of `bf16`.
    BfmmlaOp("intr.bfmmla", Lanes<8, BF16>, Lanes<4, F32>);
}

// None is `Commutative`: the mask must stay first, and the lanes that are off come from `lhs`.
macro_rules! masked_ops {
    ($($(#[$doc:meta])* $name:ident<$c:lifetime>($mnemonic:literal, $element:ty);)*) => {$(
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = "$mask `,` $lhs `,` $rhs attr-dict `:` type($mask) `,` type($result)"
        )]
        pub struct $name<$c> {
            /// Which lanes are computed.
            #[field(bool_like = lhs)]
            mask: Operand<ScalableVectorOf<I1>>,
            /// The left operands.
            lhs: Operand<ScalableVectorOf<$element>>,
            /// The right operands.
            #[field(same_as = lhs)]
            rhs: Operand<ScalableVectorOf<$element>>,
            /// The results.
            #[field(same_as = lhs)]
            result: Output<ScalableVectorOf<$element>>,
        }
    )*};
}

masked_ops! {
    /// Adds integers in the lanes that are on.
    MaskedAddIOp<'c>("masked.addi", LaneInteger);
    /// Subtracts integers in the lanes that are on.
    MaskedSubIOp<'c>("masked.subi", LaneInteger);
    /// Multiplies integers in the lanes that are on.
    MaskedMulIOp<'c>("masked.muli", LaneInteger);
    /// Divides signed integers in the lanes that are on.
    MaskedDivSIOp<'c>("masked.divi_signed", LaneInteger);
    /// Divides unsigned integers in the lanes that are on.
    MaskedDivUIOp<'c>("masked.divi_unsigned", LaneInteger);
    /// Adds floats in the lanes that are on.
    MaskedAddFOp<'c>("masked.addf", FloatType<'c>);
    /// Subtracts floats in the lanes that are on.
    MaskedSubFOp<'c>("masked.subf", FloatType<'c>);
    /// Multiplies floats in the lanes that are on.
    MaskedMulFOp<'c>("masked.mulf", FloatType<'c>);
    /// Divides floats in the lanes that are on.
    MaskedDivFOp<'c>("masked.divf", FloatType<'c>);
}

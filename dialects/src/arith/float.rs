//! Ops on floats. They round to the nearest value, and on a tie to the even one.

use super::patterns::*;
use super::*;

/// The operand with its sign flipped.
#[op(
    mnemonic = "negf",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise, SameOperandsAndResultType),
    fold
)]
pub struct NegFOp<'c> {
    /// The operand.
    operand: Operand<FloatLike>,
    /// The liberties that may be taken.
    #[field(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    /// The result.
    result: Output<FloatLike>,
}

macro_rules! binary_ops {
    ($($(#[$doc:meta])* $name:ident $mnemonic:literal [$($traits:ident),*] ($($options:tt)*);)*) => {$(
        $(#[$doc])*
        #[op(
            mnemonic = $mnemonic,
            format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            traits(Pure, Elementwise, $($traits,)* SameOperandsAndResultType),
            fold,
            $($options)*
        )]
        pub struct $name<'c> {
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
    )*};
}

binary_ops! {
    /// The sum.
    AddFOp "addf" [Commutative] ();
    /// The difference.
    SubFOp "subf" [] ();
    /// The product.
    MulFOp "mulf" [Commutative] (patterns(product_of_negations));
    /// The quotient.
    DivFOp "divf" [] (patterns(quotient_of_negations));
    /// The remainder, which has the sign of the left operand.
    RemFOp "remf" [] ();
    /// The larger, or NaN if either operand is. Negative zero is below positive zero.
    MaximumFOp "maximumf" [Commutative] ();
    /// The larger. If one operand is NaN, the other.
    MaxNumFOp "maxnumf" [Commutative] ();
    /// The smaller, or NaN if either operand is. Negative zero is below positive zero.
    MinimumFOp "minimumf" [Commutative] ();
    /// The smaller. If one operand is NaN, the other.
    MinNumFOp "minnumf" [Commutative] ();
}
